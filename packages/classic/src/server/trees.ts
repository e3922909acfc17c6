import { AutomationError } from '@terminator-kit/core';
import type { JsonNode } from '@terminator-kit/desktop';
import { listedIndexes } from '@terminator-kit/desktop-tools';
import type { Desktop } from '../api.ts';
import type { IndexToBounds, TreeBuildConfig, UINode, WindowTreeResult } from '../data.ts';
import { type Context, type Served, unsupported } from './context.ts';
import { type ActionReply, optionsOf, sharedResult, shotArguments } from './results.ts';

interface TreeReply<Tree> extends ActionReply {
  ui_tree: Tree;
  pid: number;
  is_browser: boolean;
  ocr_tree?: string;
  ocr_error?: string;
  browser_dom?: string;
  browser_dom_error?: string;
}

export function toUINode({ id, attributes, children = [] }: JsonNode): UINode {
  const { role, name, value, description } = attributes as Pick<
    UINode['attributes'],
    'role' | 'name' | 'value' | 'description'
  >;
  const box = attributes.bounds as [number, number, number, number] | undefined;
  return {
    id,
    attributes: {
      ...{ role, name, value, description },
      properties: asStrings(attributes.properties ?? {}),
      isKeyboardFocusable: attributes.is_keyboard_focusable === true,
      bounds: box && { x: box[0], y: box[1], width: box[2], height: box[3] },
    },
    children: children.map(toUINode),
  };
}

export function asStrings(properties: object): Record<string, string> {
  return Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, String(value)]));
}

export function indexToBounds({ call }: Context, source: 'ui_tree' | 'ocr' | 'dom'): IndexToBounds {
  const entries = listedIndexes(call.connection, source).flatMap((entry, at) => {
    const { role, name, bounds } =
      'element' in entry
        ? entry.element.node
        : { role: source, name: entry.region.label, bounds: entry.region.listedAt };
    const selector = 'element' in entry ? entry.element.app.selectorFor(entry.element.node) : undefined;
    return bounds ? [[at + 1, { role, name, bounds, selector }] as const] : [];
  });
  return Object.fromEntries(entries);
}

async function readNodes(
  context: Context,
  which: Record<string, unknown>,
  config: TreeBuildConfig,
): Promise<TreeReply<JsonNode>> {
  if (config.includeOmniparser) unsupported('includeOmniparser')();
  if (config.includeGeminiVision) unsupported('includeGeminiVision')();
  if (config.treeOutputFormat === 'ClusteredYaml') unsupported('ClusteredYaml')();
  if (config.uiSettleDelayMs) await context.progress.sleep(config.uiSettleDelayMs);
  const shots = shotArguments(config.includeWindowScreenshot, config.includeMonitorScreenshots);
  return context.tool('get_window_tree', {
    ...which,
    ...partOf(config),
    ...shots,
    tree_output_format: 'verbose_json',
  });
}

function partOf({ maxDepth, treeFromSelector }: TreeBuildConfig): Record<string, unknown> {
  return { tree_max_depth: maxDepth, tree_from_selector: treeFromSelector };
}

async function getWindowTreeResult(
  context: Context,
  process: string,
  title?: string,
  given?: TreeBuildConfig,
): Promise<WindowTreeResult> {
  const config = optionsOf(given);
  const reply = await readNodes(context, { process, title }, config);
  const { pid, is_browser: isBrowser } = reply;
  const tree = toUINode(reply.ui_tree);
  let formatted: string | undefined;
  if (config.formatOutput !== false && config.treeOutputFormat === 'VerboseJson')
    formatted = JSON.stringify(reply.ui_tree, undefined, 2);
  else if (config.formatOutput !== false) {
    const sources = {
      include_ocr: config.includeOcr,
      include_browser_dom: config.includeBrowserDom && isBrowser,
    };
    const text = await context.tool<TreeReply<string>>('get_window_tree', {
      pid,
      title,
      ...partOf(config),
      ...sources,
      tree_output_format: 'compact_yaml',
    });
    const failure = text.ocr_error ?? text.browser_dom_error;
    if (failure) throw new AutomationError('PlatformError', failure);
    formatted = [text.ui_tree, text.ocr_tree, text.browser_dom].filter(Boolean).join('\n\n');
  }
  const indexes = indexToBounds(context, 'ui_tree');
  return {
    tree,
    pid,
    isBrowser,
    formatted,
    indexToBounds: indexes,
    elementCount: Object.keys(indexes).length,
    ...sharedResult(reply),
  };
}

export const treeMethods = {
  getWindowTree: async (context, process, title, config) =>
    toUINode((await readNodes(context, { process, title }, optionsOf(config))).ui_tree),
  getWindowTreeResult,
  getWindowTreeResultAsync: getWindowTreeResult,
  async getAllApplicationsTree(context) {
    const reply = await context.tool<{ applications: { ui_tree?: JsonNode }[] }>('get_applications', {
      include_tree_after_action: true,
      tree_output_format: 'verbose_json',
    });
    return reply.applications.flatMap(({ ui_tree }) => (ui_tree ? toUINode(ui_tree) : []));
  },
  async performOcrForProcess(context, process, formatOutput = true) {
    const reply = await context.tool<TreeReply<undefined>>('get_window_tree', {
      process,
      include_ocr: true,
      include_tree_after_action: false,
    });
    if (reply.ocr_error) throw new AutomationError('PlatformError', reply.ocr_error);
    const indexes = indexToBounds(context, 'ocr');
    return {
      formatted: formatOutput ? reply.ocr_tree : undefined,
      indexToBounds: indexes,
      elementCount: Object.keys(indexes).length,
    };
  },
  performGeminiVisionForProcess: unsupported('performGeminiVisionForProcess'),
  performOmniparserForProcess: unsupported('performOmniparserForProcess'),
  getClusteredTree: unsupported('getClusteredTree'),
  geminiComputerUse: unsupported('geminiComputerUse'),
} satisfies Partial<Served<Desktop>>;
