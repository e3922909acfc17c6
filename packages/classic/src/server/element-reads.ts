import { type Detail, enclosingRect, type UiNode } from '@terminator-kit/accessibility';
import {
  describe,
  jsonTree,
  monitorOf,
  propertiesOf,
  rangeOf,
  readTreeDetails,
  shownNodes,
} from '@terminator-kit/desktop';
import { elementId } from '@terminator-kit/selector';
import type { Element } from '../api.ts';
import type { Bounds } from '../data.ts';
import type { Context, Served } from './context.ts';
import { applications } from './finding.ts';
import { captureTarget, toMonitor } from './images.ts';
import { selectorText } from './locator-methods.ts';
import { RemoteElement, RemoteLocator } from './remote.ts';
import { asStrings, toUINode } from './trees.ts';

type Handlers = Served<Element, [RemoteElement]>;

const NOWHERE: Bounds = { x: 0, y: 0, width: 0, height: 0 };

async function now(context: Context, self: RemoteElement, ...details: Detail[]): Promise<UiNode> {
  const { node } = await context.read(self);
  await describe(await context.desktop(), [node], details, context.progress);
  return node;
}

const locator: Handlers['locator'] = (_, self, selector) =>
  new RemoteLocator({ selector: selectorText(selector), within: self.state });

export const elementReads = {
  id: async (context, self) => elementId(await now(context, self, 'identity', 'bounds')),
  role: (_, self) => self.node.role,
  name: async (context, self) => (await now(context, self)).name || null,
  processId: (_, self) => self.node.owner.pid,
  processName: (_, self) => self.node.owner.processName,
  toString: (_: Context, { node }: RemoteElement) =>
    `Element<${node.role}${node.name && ` ${JSON.stringify(node.name)}`}>`,

  async attributes(context, self) {
    const node = await now(context, self, 'identity', 'bounds', 'value');
    const { role, name, value, description, focusable, bounds } = node;
    const properties = asStrings(propertiesOf(node));
    return {
      role,
      name: name || undefined,
      value,
      description: description || undefined,
      properties,
      isKeyboardFocusable: focusable,
      bounds,
    };
  },
  bounds: async (context, self) => (await now(context, self, 'bounds')).bounds ?? NOWHERE,
  async text(context, self, maxDepth = 1) {
    const nodes = shownNodes((await context.read(self)).node, { maxDepth });
    await describe(await context.desktop(), nodes, ['value'], context.progress);
    const texts = nodes
      .map(({ value, name, editable, password }) => value || (editable || password ? '' : name))
      .filter(Boolean);
    // A button and the label inside it say the same thing.
    return texts.filter((text, at) => at === 0 || text !== texts[0]).join(' ');
  },
  async getValue(context, self) {
    const { value, range } = await now(context, self, 'value');
    return value ?? (range ? String(range.current) : null);
  },
  getRangeValue: async (context, self) => rangeOf(await now(context, self, 'value')).current,
  listOptions: async (context, self) =>
    (await context.tool<{ options: string[] }>('list_options', {}, self)).options,
  monitor: async (context, self) =>
    toMonitor(monitorOf(await context.desktop(), (await now(context, self, 'bounds')).bounds)),
  capture: (context, self) => captureTarget(context, {}, self),
  async getTree(context, self, maxDepth = 100) {
    const element = await context.read(self);
    await readTreeDetails(await context.desktop(), element, 'json', { maxDepth }, context.progress);
    return toUINode(jsonTree(element, { maxDepth }));
  },

  isVisible: async (context, self) => (await now(context, self)).visible,
  isEnabled: async (context, self) => (await now(context, self)).enabled,
  isFocused: async (context, self) => (await now(context, self)).focused,
  isKeyboardFocusable: async (context, self) => (await now(context, self)).focusable,
  isToggled: async (context, self) => (await now(context, self)).toggled === true,
  async isSelected(context, self) {
    const { toggled, selected } = await now(context, self);
    return (toggled ?? selected) === true;
  },

  locator,
  async children(context, self) {
    const element = await context.read(self);
    return element.node.children.map((node) => RemoteElement.of({ ...element, node }));
  },
  async parent(context, self) {
    const element = await context.read(self);
    const [node] = element.app.ancestorsOf(element.node);
    return node ? RemoteElement.of({ ...element, node }) : new RemoteElement({});
  },
  async window(context, self) {
    const element = await context.read(self);
    return RemoteElement.of({ ...element, node: element.window.node });
  },
  async application(context, self) {
    const { app, window } = await context.read(self);
    return RemoteElement.of(app.element(app.roots.find(({ dialog }) => !dialog) ?? window.node), true);
  },
} satisfies Partial<Handlers>;

/** Windows has an element above all applications, and scripts start from it. Here it is made up. */
export const rootMethods = {
  id: () => 'root',
  role: () => 'Pane',
  name: () => 'Desktop',
  toString: () => 'Element<Pane "Desktop">',
  attributes: () => ({ role: 'Pane', name: 'Desktop', properties: {} }),
  bounds: async (context) => enclosingRect((await context.desktop()).driver.screen.monitors()),
  isVisible: () => true,
  isEnabled: () => true,
  locator,
  children: (context) => applications(context),
  parent: () => null,
  window: () => null,
  application: () => null,
  capture: (context) => captureTarget(context, { entire_monitor: true }),
} satisfies Partial<Handlers>;
