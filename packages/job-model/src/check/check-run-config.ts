import { type DataPath, didYouMean } from '@terminator-kit/core';
import { commandReads } from '../plan/commands.ts';
import type { Findings } from '../load/findings.ts';
import type { PlacedStep } from '../load/read-steps.ts';
import type { RunConfig } from '../model/values.ts';
import type { Workflow } from '../model/workflow.ts';

/** Reports the `runConfig` keys that no command, expression or host reads. */
export function checkRunConfig(
  workflow: Workflow,
  placed: PlacedStep[],
  findings: Findings,
  hostKeys?: readonly string[],
): void {
  const steps = placed.filter(({ step }) => step.runConfig);
  if (!workflow.file.runConfig && steps.length === 0) return;
  const text = JSON.stringify(workflow.file);
  // A script that takes the whole map may read any key.
  if (!hostKeys && /WORKFLOW_RUN_CONFIG|toJSON\(\s*runConfig\s*\)/i.test(text)) return;

  const read = new Set(hostKeys);
  for (const [, key = ''] of text.matchAll(/runConfig(?:\.|\[')([\w-]+)/g)) read.add(key);
  for (const { run } of Object.values(workflow.file.commands ?? {})) {
    try {
      for (const key of commandReads(run)) read.add(key);
    } catch {
      // The broken template has its own finding, and what it reads is unknown.
      return;
    }
  }
  const check = (config: RunConfig | undefined, at: DataPath): void => {
    for (const key of Object.keys(config ?? {}).filter((name) => !read.has(name))) {
      const message = `Nothing reads the runConfig key "${key}".${didYouMean(key, read)}`;
      findings[hostKeys ? 'error' : 'warn']('unread-run-config', [...at, 'runConfig', key], message, 'key');
    }
  };
  check(workflow.file.runConfig, []);
  for (const { step, at } of steps) check(step.runConfig, at);
}
