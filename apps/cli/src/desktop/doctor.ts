import type { Check } from '@terminator-kit/accessibility';
import { installMissing, isReady, runChecks, versionCheck } from '@terminator-kit/doctor';
import { untilInterrupted } from '../interruption.ts';

const MARKS = { ok: 'ok  ', warning: 'warn', failure: 'FAIL' };

/** Gives the exit code, as `setup` does. */
export async function doctor({ json, selfTest }: { json?: boolean; selfTest?: boolean }): Promise<number> {
  const checks = await runChecks(false);
  if (!selfTest) return report(checks, json);
  checks.unshift(versionCheck());
  if (!isReady(checks)) return report(checks, json);
  console.error(
    'Opening a calculator and a text editor. Leave the mouse and keyboard alone until they close.',
  );
  const { runSelfTest } = await import('@terminator-kit/doctor/self-test');
  return report(
    [...checks, ...(await untilInterrupted((signal) => runSelfTest(signal, console.error)))],
    json,
  );
}

export async function setup({
  yes = false,
  skipChrome,
  allowWaylandInput,
}: {
  yes?: boolean;
  skipChrome?: boolean;
  allowWaylandInput?: boolean;
}): Promise<number> {
  const onStart = (command: string): void => console.log(`Running: ${command}`);
  // Where nobody can answer the package manager's question, the checks print its command instead.
  const installation = yes || process.stdin.isTTY ? await installMissing({ unasked: yes, onStart }) : [];
  const checks = [...installation, ...(await runChecks(true, allowWaylandInput))];
  return report(checks.filter(({ name }) => !(skipChrome && name === 'Browser')));
}

function report(checks: readonly Check[], json = false): number {
  const ready = isReady(checks);
  console.log(json ? JSON.stringify({ ready, checks }, null, 2) : format(checks));
  return ready ? 0 : 1;
}

function format(checks: readonly Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.map(({ name, status, detail, fix }) => {
    const text = (fix ? `${detail}\n${fix}` : detail).replaceAll('\n', `\n${' '.repeat(width + 8)}`);
    return `${MARKS[status]}  ${name.padEnd(width)}  ${text}`;
  });
  const verdict = isReady(checks) ? 'Ready to drive applications.' : 'Not ready: see the lines marked FAIL.';
  return [...lines, '', verdict].join('\n');
}
