import { type Detail, fold, type UiNode } from '@terminator-kit/accessibility';
import { didYouMean } from '@terminator-kit/core';
import { textResemblance } from '../similarity.ts';
import { SyntaxFault, type TermType } from '../syntax.ts';

interface Attribute {
  read(node: UiNode): string | number | boolean | undefined;
  detail?: Detail;
  /** The same value as it is read, where there are several ways to write it. */
  normalize?(text: string): string;
}

const value: Attribute = { read: (node) => node.value ?? node.range?.current, detail: 'value' };
const description: Attribute = { read: (node) => node.description };
const shortcut: Attribute = { read: (node) => node.shortcut ?? '', detail: 'actions' };
const nativeRole: Attribute = { read: (node) => node.nativeRole };

const EXPAND_STATES: Record<string, string> = { 0: 'Collapsed', 1: 'Expanded', 3: 'LeafNode' };
const STATES = ['focused', 'focusable', 'selected', 'toggled', 'expanded'] as const;

/** UI Automation's property names, answered from the schema that every platform shares. */
const ATTRIBUTES = {
  AutomationId: { read: (node) => node.automationId ?? '', detail: 'identity' },
  Name: { read: (node) => node.name },
  ControlType: { read: (node) => node.role },
  ProcessId: { read: (node) => node.owner.pid },
  Value: value,
  ClassName: { read: (node) => node.className ?? '', detail: 'identity' },
  LocalizedControlType: nativeRole,
  AcceleratorKey: shortcut,
  AccessKey: shortcut,
  HelpText: description,
  IsEnabled: { read: (node) => node.enabled },
  IsKeyboardFocusable: { read: (node) => node.focusable },
  HasKeyboardFocus: { read: (node) => node.focused },
  IsPassword: { read: (node) => node.password === true },
  IsOffscreen: { read: (node) => !node.visible },
  IsContentElement: { read: (node) => !['ScrollBar', 'Separator', 'Thumb', 'TitleBar'].includes(node.role) },
  IsControlElement: { read: () => true },
  IsRequiredForForm: { read: (node) => node.required === true },
  IsDialog: { read: (node) => node.dialog === true },
  BoundingRectangle: {
    read: ({ bounds }) => bounds && [bounds.x, bounds.y, bounds.width, bounds.height].join(),
    detail: 'bounds',
    normalize: (text) => text.replace(/[\s[\]]/g, ''),
  },
  ExpandCollapseExpandCollapseState: {
    read: ({ expanded }) => (expanded === undefined ? 'LeafNode' : expanded ? 'Expanded' : 'Collapsed'),
    normalize: (text) => (/^\d$/.test(text) && EXPAND_STATES[text]) || text,
  },
  LegacyIAccessibleValue: value,
  LegacyIAccessibleDescription: description,
  LegacyIAccessibleRole: nativeRole,
  LegacyIAccessibleState: { read: (node) => STATES.filter((state) => node[state]).join() || 'normal' },
  LegacyIAccessibleHelp: description,
  LegacyIAccessibleKeyboardShortcut: shortcut,
  LegacyIAccessibleName: { read: (node) => node.rawName ?? node.name },
  LegacyIAccessibleDefaultAction: { read: (node) => node.actions?.[0] ?? '', detail: 'actions' },
} satisfies Record<string, Attribute>;

type Key = keyof typeof ATTRIBUTES;

const KEYS = Object.keys(ATTRIBUTES) as Key[];

const attributeOf = (key: Key): Attribute => ATTRIBUTES[key];

export const attributeTerm: TermType<{ key: Key; text: string }> = {
  prefixes: ['attr'],
  parse(reader) {
    const word = reader.take(/[\w.]+/y)?.[0] ?? '';
    const key = KEYS.find((known) => known.toLowerCase() === word.toLowerCase());
    if (key) return { key, text: reader.take(/=/y) ? reader.value().text : 'true' };
    const nearest = didYouMean(word, KEYS);
    throw new SyntaxFault(`"${word}" is not an attribute.${nearest}`, reader.offset() - word.length);
  },
  select({ key, text }, candidates) {
    const { read, normalize } = attributeOf(key);
    const wanted = fold(normalize?.(text) ?? text);
    return candidates.filter(({ node }) => read(node) !== undefined && fold(String(read(node))) === wanted);
  },
  details: ({ key }) => [attributeOf(key).detail ?? []].flat(),
  resemblance: ({ text }, node) => textResemblance(text, node),
};
