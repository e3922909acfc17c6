import { entryPath, Progress } from '@terminator-kit/core';
import { startProcess } from '@terminator-kit/process';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// The helpers of e2e/support assume Jest and a Unix environment.
const root = mkdtempSync(join(tmpdir(), "Zoë O'Neil "));
process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

/** Its path holds a space, an accent and an apostrophe. */
export const temporaryFolder = (): string => mkdtempSync(join(root, 't'));

export const double = (name: string): string => join(process.env.TEST_DOUBLES!, name);

export function within<T>(work: (progress: Progress) => Promise<T>): Promise<T> {
  return Progress.run({ timeoutMs: 60_000 }, work);
}

export const eventually = <T>(probe: () => T | undefined | false) =>
  within((progress) => progress.poll(20, probe));

export function jsonLines(path: string) {
  return readFileSync(path, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

/** A copy of the environment with `folders` first on its PATH, under the name that Windows uses. */
export function withPath(...folders: string[]): NodeJS.ProcessEnv {
  const others = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== 'PATH');
  return { ...Object.fromEntries(others), Path: [...folders, process.env.PATH].join(';') };
}

export async function run(
  program: string,
  args: string[],
  options: { env?: NodeJS.ProcessEnv; cwd?: string } = {},
) {
  const { child } = startProcess(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name]!.setEncoding('utf8').on('data', (text) => (output[name] += text));
  const [code] = await within((progress) => progress.race(once(child, 'close')));
  return { code, ...output };
}

export function runBin(bin: string, args: string[], options?: Parameters<typeof run>[2]) {
  return run(process.execPath, [entryPath(bin), ...args], options);
}

/** One tool call through the installed command line, which must succeed. */
export async function tool(name: string, args: object, env?: NodeJS.ProcessEnv) {
  const { code, stdout, stderr } = await runBin('terminator', ['mcp', 'exec', name, JSON.stringify(args)], {
    env,
  });
  assert.equal(code, 0, stdout + stderr);
  return JSON.parse(stdout);
}
