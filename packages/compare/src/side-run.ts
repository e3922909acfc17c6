import {
  AutomationError,
  entryPath,
  type Progress,
  readJson,
  replaceFile,
  type Secrets,
  tailOf,
} from '@terminator-kit/core';
import { nodeProgram, runProgram, startProcess, type Supervised, without } from '@terminator-kit/process';
import { removeTree, type Versions, withoutGitLocation } from '@terminator-kit/workspace';
import { mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { CompareRequest } from './request.ts';
import type { RunAccount, RunOrder } from './run-account.ts';

const DEFAULT_TIMEOUT_MS = 30 * 60_000;
const KEPT_OUTPUT = 64_000;
const SHOWN_OUTPUT = 2000;
const DRAIN_MS = 500;
const HOME_VARIABLES = ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'];

export interface Bench {
  request: CompareRequest;
  versions: Versions;
  /** The sequence's file as it was at the start. */
  sequenceText: string;
  secrets: Secrets;
  scratch: string;
}

/**
 * Checks out one version, builds it and runs the sequence. Every run has the same paths, since applications show
 * them, and new files there, since what one run saved would pass for a difference in the next.
 */
export async function runSide(
  which: 'base' | 'work',
  { request, versions, sequenceText, secrets, scratch }: Bench,
  pictureFolder: string | undefined,
  progress: Progress,
): Promise<RunAccount> {
  const { build, inputs = {}, realHome, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
  const root = join(scratch, 'checkout', basename(versions.root));
  const [home, accountFile] = [join(scratch, 'home'), join(scratch, 'account.json')];
  const cwd = join(root, versions.pathOf('.') ?? '');
  mkdirSync(dirname(root), { recursive: true });
  await versions.checkOut(which, root);
  await removeTree(home);
  rmSync(accountFile, { force: true });
  for (const folder of [cwd, home]) mkdirSync(folder, { recursive: true });

  // Commands run beside their sequence, so it is laid into the workspace.
  const inCheckout = versions.pathOf(request.sequence);
  const sequence = inCheckout === undefined ? resolve(request.sequence) : join(root, inCheckout);
  if (inCheckout !== undefined) {
    rmSync(sequence, { force: true });
    replaceFile(sequence, sequenceText);
  }

  const env = { ...withoutGitLocation(process.env), PWD: cwd };
  // A server that the build starts lasts for this run, and must not answer for the next version.
  const building =
    build &&
    startProcess('bash', ['-eo', 'pipefail', '-c', 'eval "$TERMINATOR_BUILD"'], {
      cwd,
      env: { ...env, TERMINATOR_BUILD: build },
      stdio: ['ignore', 'pipe', 'pipe'],
      keepsLeftovers: true,
    });
  try {
    const failure =
      building &&
      (await progress.within({ timeoutMs, what: 'The build' }, (limited) =>
        failureOf(building, secrets, limited),
      ));
    if (failure) return { steps: [], failure, unbuilt: true };
    const known = secrets.known.map(({ text }) => text);
    const order: RunOrder = {
      sequence,
      inputs,
      secrets: known,
      pictureFolder,
      accountFile,
      checkout: versions.root,
      scratch,
    };
    const { exitCode, stderr } = await progress.within({ timeoutMs, what: 'The sequence' }, ({ signal }) =>
      runProgram(nodeProgram(), [entryPath('compare-run')], {
        cwd,
        env: realHome ? env : { ...without(env, HOME_VARIABLES), HOME: home },
        input: JSON.stringify(order),
        timeoutMs: Infinity,
        signal,
      }),
    );
    const account = readJson<RunAccount>(accountFile);
    if (account) return account;
    throw new AutomationError('Internal', `The run ended with code ${exitCode}, and gave no result`, {
      hint: tailOf(secrets.maskText(stderr), SHOWN_OUTPUT),
    });
  } finally {
    if (building) await building.end();
  }
}

async function failureOf(
  build: Supervised,
  secrets: Secrets,
  progress: Progress,
): Promise<string | undefined> {
  let output = '';
  for (const stream of [build.child.stdout, build.child.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => (output = tailOf(output + text, KEPT_OUTPUT)));
  const { status } = await progress.race(build.drained(DRAIN_MS));
  if (status === 0) return undefined;
  const said = tailOf(secrets.maskText(output), SHOWN_OUTPUT).trimEnd();
  return `The build ended with code ${status}${said ? `:\n${said}` : '.'}`;
}
