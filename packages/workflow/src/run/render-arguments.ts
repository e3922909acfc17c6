import {
  AutomationError,
  type DataSpan,
  type Tool,
  type ToolArguments,
  type ToolCall,
  traitsOf,
} from '@terminator-kit/core';
import { keysWithData } from '../language/keys.ts';
import { renderSelectorList, renderSelectors } from '../language/selectors.ts';
import {
  fill,
  fillCode,
  isOnePlaceholder,
  type OnUnresolved,
  render,
  renderText,
} from '../language/template.ts';
import type { Context } from '../language/values.ts';
import { windowFields } from '../plan/fields.ts';
import type { ToolStep } from '../plan/plan.ts';
import { LATE_FIELDS } from '../plan/read-plan.ts';
import { SEQUENCE_TOOL } from '../plan/read-step.ts';
import { takesText } from '../plan/spellings.ts';
import type { RunContext } from './run-context.ts';

interface Rendered {
  value: unknown;
  /** For text and scripts, whose tool keeps these apart from what the author wrote. */
  data?: DataSpan[];
}

/** Fills in each argument's placeholders in the way that its kind calls for. */
export function renderArguments(
  step: ToolStep,
  run: RunContext,
  warn: (message: string) => void,
): { args: ToolArguments; dataIn: ToolCall['dataIn'] } {
  const tool = run.registry.get(step.tool);
  const { properties } = tool.input;
  const inherited = Object.entries(run.plan.settings).filter(
    ([name]) => Object.hasOwn(windowFields, name) && Object.hasOwn(properties, name),
  );
  const rendered = Object.entries(step.arguments).map(([name, value]): [string, Rendered] => {
    const isLate = LATE_FIELDS.has(name) && (typeof value !== 'string' || name.startsWith('output'));
    if (step.tool === SEQUENCE_TOOL && isLate) return [name, { value }];
    // Code has its own uses for `${{`, so a placeholder that is left in it only earns a warning.
    const mayKeep = traitsOf(properties, name).kind === 'script' || tool.keepsPlaceholders;
    const onUnresolved = (placeholder: string): void => {
      const problem = `${placeholder} in "${name}" has no value`;
      if (placeholder.startsWith('$') && !mayKeep) throw new AutomationError('InvalidArgument', problem);
      warn(`${problem}, so it was left as written`);
    };
    return [name, renderArgument(tool, name, step.arguments, run.data.context, onUnresolved)];
  });
  const values = rendered.map(([name, { value }]) => [name, value]);
  return {
    args: Object.fromEntries([...inherited, ...values]) as ToolArguments,
    dataIn: dataOf(tool, rendered),
  };
}

function renderArgument(
  tool: Tool,
  name: string,
  args: ToolArguments,
  context: Context,
  onUnresolved: OnUnresolved,
): Rendered {
  const template = args[name];
  const { kind } = traitsOf(tool.input.properties, name);
  const isText = takesText(tool, name, args);
  if (kind === 'selector') {
    const isList = tool.input.properties[name]?.type !== 'string';
    return { value: (isList ? renderSelectorList : renderSelectors)(template, context, onUnresolved) };
  }
  if (typeof template !== 'string' || (kind !== 'text' && kind !== 'keys' && kind !== 'script'))
    return { value: (isText ? renderText : render)(template, context, onUnresolved) };
  const filled = (kind === 'text' ? fill : fillCode)(template, context, onUnresolved);
  // Alone it keeps its type, so that a list where text is wanted is refused.
  if (isOnePlaceholder(template)) return { value: renderText(template, context), data: filled.data };
  return kind === 'keys' ? { value: keysWithData(filled) } : { value: filled.text, data: filled.data };
}

/** By the names that the tool's handler knows, which its `rewrite` may choose among several older ones. */
function dataOf(tool: Tool, rendered: [string, Rendered][]): ToolCall['dataIn'] {
  const stated = rendered.filter(([, { value }]) => value != null);
  const byWrittenName = Object.fromEntries(stated.map(([name, { value, data }]) => [name, data ?? value]));
  const spans = new Set<unknown>(stated.flatMap(([, { data }]) => (data ? [data] : [])));
  const present = Object.entries(tool.rewrite?.(byWrittenName) ?? byWrittenName);
  return Object.fromEntries(present.filter(([, data]) => spans.has(data))) as ToolCall['dataIn'];
}
