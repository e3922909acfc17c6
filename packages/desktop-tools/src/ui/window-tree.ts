import {
  AutomationError,
  describeError,
  hasCode,
  type InferFields,
  objectSchema,
  type ToolCall,
  withTraits,
} from '@terminator-kit/core';
import {
  accessibleOwners,
  activePid,
  type Desktop,
  type Element,
  locate,
  nativeWindowOf,
  notAccessible,
  ownersNamed,
  showsNothing,
} from '@terminator-kit/desktop';
import { quoteIfNeeded } from '@terminator-kit/selector';
import { domFields, domSource } from '../browser/dom-source.ts';
import { isBrowserProcess } from '../browser/reach.ts';
import { listOcr, ocrWithoutTree } from '../screen/ocr-listing.ts';
import { inspectFields, showIndexes } from '../screen/overlay-tools.ts';
import { nativeWindowNamed } from '../screen/subject.ts';
import { defineTool } from './context.ts';
import { rewriteShared, targetFields, treeFields, windowFields } from './fields.ts';
import { finishReply, type Reply } from './replies.ts';
import { toTarget } from './target.ts';
import { treeReply } from './tree-reply.ts';
import type { TreeSource } from './tree-source.ts';

const off = { type: 'boolean', default: false } as const;

const windowTreeFields = {
  process: withTraits(
    { logged: true },
    {
      type: 'string',
      description: "Part of the application's name. Without it or a pid, the window in front.",
    },
  ),
  pid: targetFields.pid,
  title: { type: 'string', description: "Part of the window's title." },
  timeout_ms: { ...targetFields.timeout_ms, description: 'How long to wait for the window.' },
  ...treeFields,
  ...windowFields,
  include_ocr: {
    ...off,
    description:
      'Also read the words from the pixels, each with an index to click. Works where there is no tree.',
  },
  ...inspectFields,
  ...domFields,
  include_omniparser: { ...off, description: 'Not supported.' },
  include_gemini_vision: { ...off, description: 'Not supported.' },
} as const;

type WindowTreeArguments = InferFields<typeof windowTreeFields>;

function unsupported(
  errorField: string,
  flag: 'include_omniparser' | 'include_gemini_vision',
): TreeSource<WindowTreeArguments> {
  const read = (): Promise<Reply> =>
    Promise.reject(
      new AutomationError('UnsupportedOperation', `UnsupportedOperation: ${flag} is not supported`),
    );
  return { errorField, wanted: (args) => args[flag], read };
}

const SOURCES: TreeSource<WindowTreeArguments>[] = [
  {
    errorField: 'ocr_error',
    wanted: (args) => args.include_ocr || args.show_overlay === 'ocr',
    read: (desktop, { window }, args, call) => listOcr(desktop, nativeWindowOf(window).handle, args, call),
  },
  domSource,
  unsupported('omniparser_error', 'include_omniparser'),
  unsupported('vision_error', 'include_gemini_vision'),
  // Last, since it draws what the others have listed.
  {
    errorField: 'overlay_error',
    wanted: (args) => args.show_overlay !== undefined,
    read: async (desktop, _window, args, call) =>
      showIndexes(desktop, args.show_overlay, args.overlay_display_mode, call.connection),
  },
];

export const getWindowTree = defineTool({
  name: 'get_window_tree',
  description: "Read a window's elements as a tree. Those marked #N can be acted on by index.",
  effect: 'read',
  input: objectSchema(windowTreeFields),
  listedArguments: [
    'process',
    'title',
    'controls_only',
    'tree_from_selector',
    'tree_max_depth',
    'tree_output_format',
    'max_chars',
    'include_ocr',
  ],
  unusedArguments: ['ui_diff_before_after'],
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    let window: Element;
    try {
      window = await findWindow(desktop, args, call);
    } catch (error) {
      if (!args.include_ocr) throw error;
      return ocrWithoutTree(desktop, error, args, call);
    }
    const { owner, windows } = window.app;
    const isBrowser = isBrowserProcess(owner.processName);
    if (isBrowser && showsNothing(window.app) && !args.include_ocr) throw notAccessible(desktop, owner);
    const others = windows
      .filter((other) => other !== window.window && other.node.role === 'Window')
      .map(({ node }) => node.name);
    const data: Reply = {
      process: owner.processName,
      pid: owner.pid,
      title: window.node.name,
      is_browser: isBrowser,
      ...(others.length > 0 && { other_windows: others }),
    };
    const tree =
      args.include_tree_after_action === false
        ? undefined
        : await treeReply(desktop, window, args, call, args.show_overlay === 'ui_tree');
    Object.assign(data, tree?.fields ?? { tree_type: 'none' });
    for (const source of SOURCES.filter(({ wanted }) => wanted(args))) {
      try {
        Object.assign(data, await source.read(desktop, window, args, call));
      } catch (error) {
        if (hasCode(error, 'Cancelled')) throw error;
        data[source.errorField] = describeError(error);
      }
    }
    const result = await finishReply(
      desktop,
      window,
      data,
      { ...args, include_tree_after_action: false },
      call,
    );
    return { ...result, parserTree: tree?.parserTree };
  },
});

export const getFocusedWindowTree = defineTool({
  name: 'get_focused_window_tree',
  unlisted: true,
  description: 'Read the tree of the window in front.',
  effect: 'read',
  input: objectSchema({ ...treeFields, ...windowFields }),
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    const window = await locate(
      desktop,
      { selectors: [], timeoutMs: targetFields.timeout_ms.default },
      {},
      call.progress,
    );
    const { pid, applicationName } = window.app.owner;
    const focused_window = { pid, window_title: window.node.name, application_name: applicationName };
    return finishReply(
      desktop,
      window,
      { focused_window },
      { include_tree_after_action: true, ...args },
      call,
    );
  },
});

async function findWindow(desktop: Desktop, args: WindowTreeArguments, call: ToolCall): Promise<Element> {
  const selector = args.title ? `role:Window && name:${quoteIfNeeded(args.title)}` : undefined;
  const process = args.process?.trim() && (await fullProcessName(desktop, args.process.trim(), call));
  const named = toTarget({ selector, process, pid: args.pid, timeout_ms: args.timeout_ms }, call);
  // A tree is waited for, since an application may show its window first.
  const target = {
    ...named,
    needsTree: true,
    timeoutMs: canHaveNoTree(desktop, args, call) ? 0 : named.timeoutMs,
  };
  const found = await locate(desktop, target, {}, call.progress).catch(async (error: unknown) => {
    if (!hasCode(error, 'ElementNotFound')) throw error;
    const bare = await locate(desktop, { ...named, timeoutMs: 0 }, {}, call.progress).catch(() => undefined);
    throw bare?.app.owner.treeless ? notAccessible(desktop, bare.app.owner) : error;
  });
  // With nothing named, another application's window is no answer for one in front that cannot be read.
  const front =
    !selector && !process && args.pid === undefined && target.preferredPids?.length === 0
      ? activePid(desktop)
      : undefined;
  if (!front || front === found.window.native?.pid) return found;
  return locate(desktop, { ...target, pid: front }, {}, call.progress);
}

function canHaveNoTree(desktop: Desktop, args: WindowTreeArguments, call: ToolCall): boolean {
  if (args.pid !== undefined && desktop.driver.mayShowTree?.(args.pid)) return false;
  const window = nativeWindowNamed(desktop, args, call);
  return window !== undefined && desktop.driver.mayShowTree?.(window.pid) === false;
}

/** This tool alone takes any part of a process's name. */
async function fullProcessName(desktop: Desktop, part: string, { progress }: ToolCall): Promise<string> {
  const owners = await accessibleOwners(desktop, progress);
  if (ownersNamed(part, owners).length > 0) return part;
  return (
    owners.find(({ processName }) => processName.toLowerCase().includes(part.toLowerCase()))?.processName ??
    part
  );
}
