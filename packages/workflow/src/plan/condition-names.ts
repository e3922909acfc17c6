import { type DataPath, didYouMean, isRecord } from '@terminator-kit/core';
import type { Expression } from '../language/condition-parser.ts';
import { pathsIn } from '../language/condition.ts';
import { conditionIn, placeholdersIn } from '../language/template.ts';
import type { Checker } from './checker.ts';
import { isScriptStep, isShellStep } from './exit-statuses.ts';
import type { Plan, Step } from './plan.ts';
import { allSteps, LATE_FIELDS } from './read-plan.ts';

const SHELL_RESULTS = ['exit_status', 'stdout', 'stderr', 'command', 'shell', 'working_directory'];

/** Under a misspelt name, a condition would quietly decide by a missing value. */
export function checkNames(plan: Plan, supplied: string[], checker: Checker, afterScript = false): void {
  const steps = allSteps(plan.steps);
  const names = new Set([
    ...plan.variables.keys(),
    ...supplied,
    ...steps.flatMap(({ id }) => (id === undefined ? [] : [`${id}_status`, `${id}_result`])),
    ...(steps.some(isShellStep) ? SHELL_RESULTS : []),
  ]);
  const selectors = new Set(Object.keys(plan.settings.selectors ?? {}));
  const firstScript = steps.findIndex(isScriptStep);
  const scriptedFrom = afterScript ? 0 : firstScript < 0 ? Infinity : reachedFrom(steps, firstScript);

  for (const [index, step] of steps.entries()) {
    const check = (expression: Expression, place: DataPath, mayBeSet: boolean): void => {
      for (const path of new Set(pathsIn(expression))) {
        const [root = '', second] = path.split(/[.[]/);
        const isHolder = ['env', 'inputs', 'variables', 'selectors'].includes(root);
        const [name, known] = [isHolder ? second : root, root === 'selectors' ? selectors : names];
        if (name === undefined || known.has(name) || (root === 'env' && name === 'inputs')) continue;
        const problem = `No ${known === names ? 'variable, input, column or step' : 'selector'} supplies "${name}"`;
        const advice = didYouMean(name, known) || ' If it may be absent, declare it with "required: false".';
        if (mayBeSet && (root === 'env' || !isHolder))
          checker.warn([...step.path, ...place], `${problem}, so an earlier script must set it.${advice}`);
        else checker.error([...step.path, ...place], `${problem}.${advice}`);
      }
    };
    const mayBeSet = index >= scriptedFrom;
    if (step.condition) check(step.condition.expression, ['if'], mayBeSet);
    const setsItself = allSteps([step]).some(isScriptStep);
    for (const [at, { condition }] of step.jumps.entries())
      check(condition.expression, ['jumps', at, 'if'], mayBeSet || setsItself);
    if (step.kind === 'group' || isScriptStep(step)) continue;
    for (const [name, value] of Object.entries(step.arguments)) {
      const placeholders = LATE_FIELDS.has(name) ? [] : placeholdersIn(value);
      for (const expression of placeholders.map(conditionIn))
        if (expression) check(expression, ['arguments', name], mayBeSet);
    }
    if (step.inner && step.inner.settings.check_names !== false) {
      const { inputs } = step.arguments;
      const handedOn = [...names, ...Object.keys(isRecord(inputs) ? inputs : {})];
      // Inputs that a placeholder gives may have any names.
      checkNames(
        step.inner,
        handedOn,
        checker.below([...step.path, 'arguments'], false),
        mayBeSet || typeof inputs === 'string',
      );
    }
  }
}

/** The first step that can run after the one at `index`, which jumps and fallbacks may put before it. */
function reachedFrom(steps: Step[], index: number): number {
  const places = new Map(steps.map(({ id }, at) => [id, at] as const).reverse());
  let first = index + 1;
  for (let at = steps.length - 1; at >= 0; at--) {
    const step = steps[at] as Step;
    // A group's own jumps are read after its steps.
    const end = at + allSteps([step]).length - 1;
    if (end < Math.min(first, index)) continue;
    const targets = [step.fallbackId, ...step.jumps.map(({ toId }) => toId)];
    for (const id of targets) if (id !== undefined) first = Math.min(first, places.get(id) ?? first);
    if (step.kind === 'group' && step.retries > 0) first = Math.min(first, at + 1);
  }
  return first;
}
