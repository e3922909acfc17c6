import {
  AutomationError,
  describeError,
  keepWhole,
  type Progress,
  readTextFile,
  replaceFile,
  Secrets,
} from '@terminator-kit/core';
import { removeAfterDeath } from '@terminator-kit/process';
import { type Comparison, describeComparison, renderComparison } from '@terminator-kit/report/comparison';
import { createRuntime } from '@terminator-kit/sdk';
import { inputUrl, prepareSequence } from '@terminator-kit/workflow';
import { openVersions, refuseCheckoutPaths, removeTree } from '@terminator-kit/workspace';
import { mkdtempSync, realpathSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { judge } from './judge.ts';
import type { CompareRequest } from './request.ts';
import { type Bench, runSide } from './side-run.ts';

const EXIT_CODES = { same: 0, different: 1, failed: 2 };

/** Compares, writes the page if one is asked for, and gives what a command prints and exits with. */
export async function compareToFiles(
  request: CompareRequest & { html?: string },
  progress: Progress,
): Promise<{ comparison: Comparison; text: string; exitCode: number }> {
  const { html, sequence } = request;
  if (html !== undefined && resolve(html) === resolve(sequence))
    throw new AutomationError('InvalidArgument', `The page would overwrite ${sequence}`);
  return inScratch(async (folder) => {
    const write = (comparison: Comparison): void => {
      if (html !== undefined) replaceFile(html, renderComparison({ comparison, folder }));
    };
    // The page must never speak of an earlier comparison.
    write(notCompared(request, 'The comparison is still going, or was killed.'));
    const comparison = await compare(request, folder, progress);
    write(comparison);
    return { comparison, text: describeComparison(comparison), exitCode: EXIT_CODES[comparison.verdict] };
  });
}

/** Runs a sequence on a commit and on the working tree around the current folder. A failure is a verdict. */
export async function compare(
  request: CompareRequest,
  pictureFolder: string,
  progress: Progress,
): Promise<Comparison> {
  const { sequence, base, copy = [] } = request;
  const secrets = new Secrets();
  for (const secret of request.secrets ?? []) secrets.add(secret);
  const release = keepWhole(secrets);
  try {
    const sequenceText = await check(request, secrets, progress);
    return await inScratch(async (scratch) => {
      const versions = await openVersions({ directory: '.', base, copy, scratch, signal: progress.signal });
      const found = await runAll(
        { request, versions, sequenceText, secrets, scratch },
        pictureFolder,
        progress,
      );
      if (versions.areAlike) found.notes.push('The working tree has the same files as the base.');
      return { ...secrets.maskFields({ sequence, base }), baseCommit: versions.baseCommit, ...found };
    });
  } catch (error) {
    const failed = notCompared(request, `Could not compare: ${describeError(error)}`);
    return { ...secrets.maskFields(failed), verdict: 'failed' };
  } finally {
    release();
  }
}

async function runAll(bench: Bench, folder: string, progress: Progress): Promise<ReturnType<typeof judge>> {
  const { say } = bench.request;
  say('Running the base');
  const base = await runSide('base', bench, folder, progress);
  say('Running the working tree');
  const work = await runSide('work', bench, folder, progress);
  const atFirstSight = judge(base, work);
  if (atFirstSight.verdict !== 'different') return atFirstSight;
  // It comes last, so that a clock which has moved on between the first two has moved for this one too.
  say('Running the base again, to see what changes by itself');
  return judge(base, work, await runSide('base', bench, undefined, progress));
}

/** Finds what is wrong with the request before anything is built, and learns the sequence's secrets. */
async function check(request: CompareRequest, secrets: Secrets, progress: Progress): Promise<string> {
  const { sequence, inputs, build = '' } = request;
  if (process.platform !== 'linux')
    throw new AutomationError(
      'UnsupportedPlatform',
      'Each run needs a private display, which only Linux has',
    );
  if (statSync(sequence, { throwIfNoEntry: false })?.isDirectory())
    throw new AutomationError('InvalidArgument', `${sequence} is a folder. Name the workflow's file.`);
  const text = readTextFile(sequence);
  const runtime = createRuntime({});
  try {
    const { source } = await prepareSequence(
      { url: inputUrl(sequence, 'file'), inputs },
      { registry: runtime.registry, readOnly: false, progress, secrets },
    );
    await source.workflow?.discard();
  } finally {
    await runtime.close();
  }
  await refuseCheckoutPaths('.', {
    [sequence]: text,
    'the inputs': JSON.stringify(inputs ?? {}),
    'the build': build,
  });
  return text;
}

function notCompared({ sequence, base }: CompareRequest, message: string): Comparison {
  return { sequence, base, verdict: 'failed', message, notes: [], steps: [] };
}

async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'terminator-compare-')));
  const withdraw = removeAfterDeath(folder);
  try {
    return await work(folder);
  } finally {
    await removeTree(folder);
    withdraw();
  }
}
