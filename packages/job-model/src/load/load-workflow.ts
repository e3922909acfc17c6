import { basename, resolve } from 'node:path';
import { checkCalls, MAX_CALL_DEPTH } from '../check/check-calls.ts';
import { checkCommands } from '../check/check-commands.ts';
import { checkExpressions } from '../check/check-expressions.ts';
import { checkJobs } from '../check/check-jobs.ts';
import { checkRunConfig } from '../check/check-run-config.ts';
import { checkAgainstSchema } from '../check/check-schema.ts';
import { checkSteps } from '../check/check-steps.ts';
import type { WorkflowFile } from '../model/file.ts';
import type { Occasion } from '../model/policy.ts';
import { repositoryOf } from '../model/reference.ts';
import { workflowSchema } from '../model/schema.ts';
import type { StepSyntaxes } from '../model/step-syntax.ts';
import type { LoadedWorkflow } from '../model/workflow.ts';
import { runnerMaps } from '../plan/runners.ts';
import { Findings } from './findings.ts';
import { readWithImports } from './merge-sources.ts';
import { readWorkflow } from './read-workflow.ts';
import { keepSpellings, readAsGitHub } from './spellings.ts';

export interface CheckOptions {
  /** The `runConfig` keys that the host reads. With them, a key that nothing reads is an error. */
  runConfigKeys?: readonly string[];
}

/** A file outside `.github/workflows/` looks in `cwd` for the workflows that it calls. */
export function loadWorkflow(
  kinds: StepSyntaxes,
  given: string,
  options: CheckOptions & Occasion = {},
  cwd = '.',
): LoadedWorkflow {
  const root = repositoryOf(resolve(given)) ?? cwd;
  const loaded = new Map<string, LoadedWorkflow>();
  const load = (path: string, callers: string[]): LoadedWorkflow => {
    if (callers.includes(path))
      throw new Error(
        `Workflows call each other in a cycle: ${[...callers, path].map((file) => basename(file)).join(' → ')}`,
      );
    if (callers.length >= MAX_CALL_DEPTH)
      throw new Error(`Workflows call each other more than ${MAX_CALL_DEPTH} levels deep`);
    const result =
      loaded.get(path) ??
      loadFile(kinds, path, options, (called) => load(resolve(root, called), [...callers, path]));
    loaded.set(path, result);
    return result;
  };
  return load(resolve(given), []);
}

function loadFile(
  kinds: StepSyntaxes,
  path: string,
  options: CheckOptions & Occasion,
  loadCalled: (path: string) => LoadedWorkflow,
): LoadedWorkflow {
  const findings = new Findings(path);
  findings.root = readWithImports(path, findings);
  const schema = workflowSchema(kinds);
  if (findings.root) checkAgainstSchema(schema, findings);
  if (findings.hasErrors) return { findings: findings.list };

  const respelt = keepSpellings(schema, findings);
  let read = readWorkflow(kinds, path, findings.root as WorkflowFile, findings, options);
  // Only a file that has been read can say whose it is.
  if (respelt.length > 0 && read.workflow.policy.readsNumbersAsGitHub) {
    readAsGitHub(respelt, findings);
    read = readWorkflow(kinds, path, findings.root as WorkflowFile, findings, options);
  }
  const { workflow, stepsByJob } = read;
  const steps = [...stepsByJob.values()].flat();
  if (workflow.policy.refusesUnknownKeys)
    findings.escalate(({ code, location }) => code === 'unknown-key' && !location.startsWith('on.'));
  checkJobs(workflow, findings);
  checkSteps(kinds, workflow, stepsByJob, findings);
  checkCommands(workflow, runnerMaps(steps), findings);
  checkExpressions(workflow, steps, findings);
  checkRunConfig(workflow, steps, findings, options.runConfigKeys);
  checkCalls(workflow, findings, loadCalled);
  return { workflow, findings: findings.list };
}
