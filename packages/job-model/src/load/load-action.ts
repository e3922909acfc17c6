import { AutomationError, throwIfErrors } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { actionSchema } from '../model/schema.ts';
import { checkActionExpressions } from '../check/check-expressions.ts';
import { checkAgainstSchema } from '../check/check-schema.ts';
import { Findings } from './findings.ts';
import { needsDocker, skipHint } from '../model/reference.ts';
import { readWithImports } from './merge-sources.ts';
import type { StepSyntaxes } from '../model/step-syntax.ts';
import type { Step, WrittenStep } from '../model/step.ts';
import type { Scalar } from '../model/values.ts';
import { kindFault, readSteps } from './read-steps.ts';

/** An `action.yml`. */
export interface Metadata {
  inputs?: Record<string, { default?: Scalar; deprecationMessage?: string } | null> | null;
  outputs?: Record<string, { value?: Scalar } | null> | null;
  runs: {
    using: string;
    steps?: WrittenStep[];
    main?: string;
    pre?: string;
    post?: string;
    'pre-if'?: Scalar;
    'post-if'?: Scalar;
  };
  /** Of a composite action. */
  steps?: Step[];
}

/** Throws unless the folder holds a sound composite or JavaScript action. */
export function loadAction(kinds: StepSyntaxes, directory: string, uses: string): Metadata {
  const holds = (name: string): boolean => existsSync(join(directory, name));
  const name = ['action.yml', 'action.yaml'].find(holds);
  if (!name && ['Dockerfile', 'dockerfile'].some(holds)) throw needsDocker(uses);
  if (!name) {
    throw new AutomationError('NotFound', `${uses} is no action: ${directory} has no action.yml`, {
      hint: skipHint(uses),
    });
  }
  const findings = new Findings(join(directory, name));
  findings.root = readWithImports(join(directory, name), findings);
  if (findings.root) checkAgainstSchema(actionSchema(kinds), findings);
  const metadata = findings.root as Metadata;
  const steps = findings.hasErrors ? undefined : readRuns(kinds, metadata, uses, findings);
  throwIfErrors(findings.list.filter(({ level }) => level === 'error'));
  return { ...metadata, steps };
}

function readRuns(
  kinds: StepSyntaxes,
  { runs, outputs }: Metadata,
  uses: string,
  findings: Findings,
): Step[] | undefined {
  const using = runs.using.toLowerCase();
  if (using === 'docker') throw needsDocker(uses);
  const required = using === 'composite' ? 'steps' : 'main';
  if (!/^(composite|node\d+)$/.test(using)) {
    findings.error('schema', ['runs', 'using'], `"using" must be composite, docker or a version of node.`);
  } else if (!runs[required]) findings.error('schema', ['runs'], `"runs" needs the key "${required}".`);
  if (using !== 'composite') return undefined;

  const { steps, placed } = readSteps(kinds, runs.steps ?? [], ['runs', 'steps']);
  for (const { step, written, syntax, at } of placed) {
    if (kindFault(kinds, written) || !syntax?.fitsAction?.(step))
      findings.error('step-kind', at, 'A step of an action needs either "uses", or "run" with "shell".');
  }
  checkActionExpressions(runs.steps, ['runs', 'steps'], findings);
  for (const [name, output] of Object.entries(outputs ?? {})) {
    checkActionExpressions(output?.value, ['outputs', name, 'value'], findings);
  }
  return steps;
}
