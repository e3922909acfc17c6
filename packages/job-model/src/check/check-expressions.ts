import { type DataPath, didYouMean, isRecord, messageOf } from '@terminator-kit/core';
import { conditionSource, type Expression, parseExpression, splitTemplate } from '../expressions/parse.ts';
import type { Findings } from '../load/findings.ts';
import { type PlacedStep, scriptsOf } from '../load/read-steps.ts';
import type { Scalar } from '../model/values.ts';
import { jobsAndBlocks, type Workflow } from '../model/workflow.ts';
import type { Policy } from '../model/policy.ts';

/** Keys whose text is never expanded, or is checked as part of a step. */
const PASSED_OVER = new Set(['description', 'steps', 'if', 'at']);
const NOT_IN_JOB_CONDITIONS = ['env', 'secrets', 'matrix', 'strategy', 'steps', 'job', 'runner'];

export function checkExpressions(workflow: Workflow, steps: PlacedStep[], findings: Findings): void {
  const { policy } = workflow;
  const inputs = [...workflow.triggers.values()].flatMap((trigger) => Object.entries(trigger.inputs ?? {}));
  const declared = inputs.map(([name]) => name);
  const checkedInputs = inputs.flatMap(([name, input]) =>
    ['boolean', 'number', 'choice'].includes(input?.type ?? '') ? name.toLowerCase() : [],
  );
  const inputNames = new Set(declared.map((name) => name.toLowerCase()));

  const check = (sources: () => string[], at: DataPath): Expression[] => {
    try {
      const expressions = sources().map(parseExpression);
      for (const { context, key } of expressions.flatMap(({ references }) => references)) {
        if (context !== 'inputs' || key === undefined || inputNames.has(key.toLowerCase())) continue;
        const message = `The input "${key}" is not declared under on.workflow_dispatch.inputs.${didYouMean(key, declared)}`;
        findings.warn('undeclared-input', at, message);
      }
      return expressions;
    } catch (error) {
      findings.error('expression', at, messageOf(error));
      return [];
    }
  };
  const checkValue = (value: unknown, at: DataPath): Expression[] => {
    if (typeof value === 'string') return check(() => splitTemplate(value).expressions, at);
    if (typeof value !== 'object' || value === null) return [];
    return Object.entries(value).flatMap(([key, child]) => checkValue(child, [...at, key]));
  };
  const checkKeys = (
    owner: { if?: Scalar },
    at: DataPath,
    unavailable: string[],
    memberKeys: string[] = [],
  ): void => {
    for (const [key, value] of Object.entries(owner))
      if (!PASSED_OVER.has(key) && !memberKeys.includes(key)) checkValue(value, [...at, key]);
    const [condition] = check(() => [conditionSource(owner.if)], [...at, 'if']);
    if (!condition) return;
    const { literals, expressions } = splitTemplate(String(owner.if));
    if (expressions.length > 0 && literals.join('') !== '') {
      const message = 'This condition has text outside ${{ }}, which makes it a string that is always true.';
      findings.warn('constant-condition', [...at, 'if'], message);
    }
    const refused = condition.references.find(({ context }) => unavailable.includes(context));
    if (refused && policy.warnsOfWithheldContexts) {
      findings.warn(
        'context-unavailable',
        [...at, 'if'],
        `GitHub does not allow "${refused.context}" in this condition.`,
      );
    }
  };

  for (const key of ['env', 'defaults', 'commands', 'runConfig', 'system-prompt'] as const) {
    checkValue(workflow.file[key], [key]);
  }
  checkValue(workflow.triggers.get('workflow_call')?.outputs, ['on', 'workflow_call', 'outputs']);
  for (const job of jobsAndBlocks(workflow)) checkKeys(job, job.at, NOT_IN_JOB_CONDITIONS);
  for (const placed of steps) {
    checkKeys(placed.written, placed.at, ['secrets'], placed.memberKeys);
    for (const { script, at } of scriptsOf(placed)) {
      if (typeof script !== 'string' && !isRecord(script)) continue;
      for (const expression of checkValue(script, at)) {
        const advice = saferThan(expression, policy, checkedInputs);
        if (advice === undefined) continue;
        const message = `\${{ ${expression.source} }} is pasted into the script, where the shell would run parts of it. ${advice}`;
        findings.warn('script-injection', at, message);
      }
    }
  }
}

/** Checks part of a composite action, which cannot see its caller's secrets or jobs. */
export function checkActionExpressions(value: unknown, at: DataPath, findings: Findings): void {
  if (typeof value === 'object' && value !== null) {
    for (const [key, child] of Object.entries(value)) checkActionExpressions(child, [...at, key], findings);
  }
  if (typeof value !== 'string') return;
  try {
    const isCondition = at.length === 4 && at[3] === 'if';
    const sources = isCondition ? [conditionSource(value)] : splitTemplate(value).expressions;
    for (const { context } of sources.flatMap((source) => parseExpression(source).references)) {
      if (context !== 'secrets' && context !== 'needs') continue;
      findings.error('expression', at, `An action cannot read "${context}". Pass the value as an input.`);
    }
  } catch (error) {
    findings.error('expression', at, messageOf(error));
  }
}

export function inputVariable(name: string): string {
  return `INPUT_${name.toUpperCase().replace(/\W/g, '_')}`;
}

/** What to write in place of an expression that is just the prompt, or an input that takes any text. */
function saferThan({ source }: Expression, policy: Policy, checkedInputs: string[]): string | undefined {
  if (/^env\.WORKFLOW_CONTEXT\s*($|\|\|)/i.test(source)) return 'Use "$WORKFLOW_CONTEXT" instead.';
  const input = /^(?:github\.event\.)?inputs\.([\w-]+)\s*($|\|\|)/i.exec(source)?.[1];
  if (input === undefined || checkedInputs.includes(input.toLowerCase())) return undefined;
  return policy.promisesInputVariables
    ? `Use "$${inputVariable(input)}" instead.`
    : 'Pass it through "env" instead.';
}
