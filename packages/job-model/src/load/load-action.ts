import { AutomationError, throwIfErrors } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ACTION_SCHEMA } from '../model/schema.ts';
import { checkActionExpressions } from '../check/check-expressions.ts';
import { checkAgainstSchema } from '../check/check-schema.ts';
import { Findings } from './findings.ts';
import { needsDocker, skipHint } from '../model/reference.ts';
import { readWithImports } from './merge-sources.ts';
import type { Scalar, Step } from '../model/workflow.ts';

/** An `action.yml`. */
export interface Metadata {
  inputs?: Record<string, { default?: Scalar; deprecationMessage?: string } | null> | null;
  outputs?: Record<string, { value?: Scalar } | null> | null;
  runs: {
    using: string;
    steps?: Step[];
    main?: string;
    pre?: string;
    post?: string;
    'pre-if'?: Scalar;
    'post-if'?: Scalar;
  };
}

/** Throws unless the folder holds a sound composite or JavaScript action. */
export function readMetadata(directory: string, uses: string): Metadata {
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
  if (findings.root) checkAgainstSchema(ACTION_SCHEMA, findings);
  const metadata = findings.root as Metadata;
  if (!findings.hasErrors) checkRuns(metadata, uses, findings);
  throwIfErrors(findings.list.filter(({ level }) => level === 'error'));
  return metadata;
}

function checkRuns({ runs, outputs }: Metadata, uses: string, findings: Findings): void {
  const using = runs.using.toLowerCase();
  if (using === 'docker') throw needsDocker(uses);
  const required = using === 'composite' ? 'steps' : 'main';
  if (!/^(composite|node\d+)$/.test(using)) {
    findings.error('schema', ['runs', 'using'], `"using" must be composite, docker or a version of node.`);
  } else if (!runs[required]) findings.error('schema', ['runs'], `"runs" needs the key "${required}".`);
  if (using !== 'composite') return void delete runs.steps;

  for (const [index, step] of (runs.steps ?? []).entries()) {
    if (step.uses === undefined ? step.run !== undefined && step.shell !== undefined : step.run === undefined)
      continue;
    findings.error(
      'step-kind',
      ['runs', 'steps', index],
      'A step of an action needs either "uses", or "run" with "shell".',
    );
  }
  checkActionExpressions(runs.steps, ['runs', 'steps'], findings);
  for (const [name, output] of Object.entries(outputs ?? {})) {
    checkActionExpressions(output?.value, ['outputs', name, 'value'], findings);
  }
}
