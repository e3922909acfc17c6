import { describeError, Progress, Scope, type ToolCall } from '@terminator-kit/core';
import { createRuntime } from '@terminator-kit/sdk';
import { inputUrl, outcomeOfRun, type RunRecord, secretsOf } from '@terminator-kit/workflow';
import { programFromCheckout } from './own-files.ts';
import { readScreen } from './read-screen.ts';
import type { RunAccount, RunOrder, SeenStep } from './run-account.ts';

const READING_LIMIT = { timeoutMs: 60_000, what: 'Reading the screen' };
const MOST_STEPS = 1000;

/** Runs the sequence in this process's folder, on a display of its own, and reads the screen after each step. */
export async function watchRun({
  sequence,
  inputs,
  secrets: given,
  pictureFolder,
  checkout,
  scratch,
}: RunOrder): Promise<RunAccount> {
  const steps: SeenStep[] = [];
  const refused = new AbortController();
  const runtime = createRuntime({
    display: 'private',
    record: false,
    saveState: false,
    async afterStep({ name, place, failed }, call) {
      if (steps.length === MOST_STEPS) return refused.abort(`It ran more than ${MOST_STEPS} steps.`);
      const secrets = secretsOf(call);
      const screen = await Progress.run(
        { ...READING_LIMIT, signal: call.progress.signal },
        async (progress) => {
          const desktop = await runtime.desktop(progress);
          const own = programFromCheckout(desktop, checkout, scratch);
          if (own)
            refused.abort(`It ran ${own}, and not the version under test. Start it by a relative path.`);
          return readScreen(desktop, secrets, pictureFolder, progress);
        },
      ).catch((error: unknown) => ({
        controls: [],
        unread: secrets.maskText(`The screen was not read: ${describeError(error)}`),
      }));
      steps.push({ name: secrets.maskText(name), place, failed, ...screen });
    },
  });
  const [connection, run] = [new Scope(), new Scope()];
  return Progress.run({ signal: refused.signal }, async (progress) => {
    const call: ToolCall = { progress, connection, run, emit: () => undefined };
    const secrets = secretsOf(call);
    for (const secret of given) secrets.add(secret);
    try {
      const { data } = await runtime.registry.call(
        'execute_sequence',
        { url: inputUrl(sequence), inputs },
        call,
      );
      if (refused.signal.aborted) return { steps: [], failure: String(refused.signal.reason) };
      return { steps, failure: failureOf(data as unknown as RunRecord) };
    } catch (error) {
      return { steps, failure: secrets.maskText(describeError(error)) };
    } finally {
      for (const opened of [run, connection, runtime]) await opened.close();
    }
  });
}

function failureOf(record: RunRecord): string | undefined {
  const { verdict, message } = outcomeOfRun(record);
  if (verdict === 'success') return undefined;
  const step = record.failure?.step;
  return step ? `Step "${step}": ${message}` : message;
}
