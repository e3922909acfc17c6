import { AutomationError, objectSchema, toolFamily, ToolRegistry } from '@terminator-kit/core';

/** A small tool set that records what really ran. */
export function sampleService() {
  const seen = { runs: 0, running: 0, mostRunning: 0, cancelled: 0, closed: [] as string[] };
  const gates = new Set<() => void>();
  const define = toolFamily<object>();
  const tool = (name, run, more = {}) =>
    define({ name, description: name, effect: 'read', input: objectSchema({}), run, ...more })({});
  const counter = (scope) => {
    scope.defer(() => void seen.closed.push('connection'));
    return { count: 0 };
  };
  const release = () => gates.forEach((open) => open());
  const registry = new ToolRegistry([
    tool(
      'echo',
      async ({ value }) => {
        seen.runs++;
        return { data: typeof value === 'string' ? value : { value } };
      },
      {
        effect: 'input',
        input: objectSchema({ value: {}, rare: { type: 'string' } }),
        listedArguments: ['value'],
      },
    ),
    tool('budget', async (args) => ({ data: args }), {
      input: objectSchema({ max_chars: { type: 'integer' } }),
    }),
    tool('old', async () => ({ data: {}, images: [{ mimeType: 'image/png', data: Buffer.from('png') }] }), {
      unlisted: true,
    }),
    tool(
      'fail',
      async ({ code }) => {
        throw new AutomationError(code, 'It went wrong', {
          hint: 'Try again.',
          callLog: ['looked'],
          data: { tried: 1 },
        });
      },
      { input: objectSchema({ code: { type: 'string' } }) },
    ),
    tool('count', async (_args, { connection, run, directory }) => {
      run.defer(() => void seen.closed.push('run'));
      return { data: { count: ++connection.use(counter).count, directory } };
    }),
    tool(
      'hold',
      async ({ linger, askFirst }, { progress, ask }) => {
        if (askFirst) await ask({ message: 'Go on?' });
        seen.mostRunning = Math.max(seen.mostRunning, ++seen.running);
        const gate = () => new Promise<void>((resolve) => gates.add(resolve));
        try {
          await progress.race(gate());
          return { data: {} };
        } catch (error) {
          seen.cancelled++;
          if (linger) await gate();
          throw error;
        } finally {
          seen.running--;
        }
      },
      { input: objectSchema({ linger: { type: 'boolean' }, askFirst: { type: 'boolean' } }) },
    ),
    tool(
      'stop_execution',
      async () => {
        release();
        return { data: {} };
      },
      { alwaysAdmitted: true },
    ),
    tool('ask', async (_args, { ask }) => ({
      data: { asked: !!ask, answer: await ask?.({ message: 'Which?', choices: ['a', 'b'] }) },
    })),
    tool('interview', async (_args, { ask, emit, run, progress }) => {
      run.defer(() => void seen.closed.push('interview'));
      seen.runs++;
      const answers = [];
      for (const message of ['Name?', 'Town?']) {
        emit({ type: 'sequence_progress', progress: answers.length, message: `before ${message}` });
        await progress.sleep(1);
        answers.push(await ask({ message }));
      }
      return { data: { answers } };
    }),
    tool(
      'steps',
      async ({ count, padding }, { emit, progress }) => {
        emit({ type: 'sequence', phase: 'start', steps: count });
        for (let index = 0; index < count; index++) {
          emit({
            type: 'sequence_step',
            phase: 'begin',
            index,
            total: count,
            tool: 'delay',
            id: 'x'.repeat(padding),
          });
          emit({ type: 'sequence_progress', progress: index % 2, total: count, message: `step ${index}` });
          await progress.sleep(0);
        }
        emit({ type: 'sequence', phase: 'end', status: 'success' });
        return { data: {} };
      },
      {
        input: objectSchema({
          count: { type: 'integer', default: 3 },
          padding: { type: 'integer', default: 0 },
        }),
      },
    ),
  ]);
  return {
    service: { name: 'sample', version: '1.2.3', instructions: 'Be brief.', registry },
    seen,
    release,
  };
}

export const jsonOf = (result) => JSON.parse(result.content[0].text);

export async function until(condition: () => unknown) {
  const deadline = Date.now() + 30_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Still false: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}
