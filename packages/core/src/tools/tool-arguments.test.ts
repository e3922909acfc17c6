import fc from 'fast-check';
import { Progress } from '../progress.ts';
import { Scope } from '../scope.ts';
import { objectSchema } from './schema.ts';
import { ToolRegistry } from './tool-registry.ts';

const text = { type: 'string' };
const fields = {
  selector: text,
  key: text,
  clear_before_typing: { type: 'boolean' },
  timeout_ms: { type: 'integer' },
  skipLaunch: { type: 'boolean' },
  env: { type: 'object' },
  at: { type: 'object', properties: { x_percentage: { type: 'number', default: 50 } } },
};

/** Gives what the handler was run with, if it was, and what the caller was told. */
async function call(given, { effect = 'input', fromFile = false } = {}) {
  let ran;
  const run = async (args) => ((ran = args), { data: {} });
  const tool = { name: 'act', effect, input: objectSchema(fields), unusedArguments: ['depth'], run };
  const outcome = await Progress.run({}, (progress) =>
    new ToolRegistry([tool])
      .call('act', given, { progress, run: new Scope(), sequence: fromFile ? { fromFile } : undefined })
      .then(
        ({ data }) => ({ warnings: data.warnings }),
        ({ code, message }) => ({ error: `${code}: ${message}` }),
      ),
  );
  return { ran, ...outcome };
}

describe('in a call', () => {
  test.each([
    ['selecter', 'selector'],
    ['clearBeforeTyping', 'clear_before_typing'],
    ['skip_launch', 'skipLaunch'],
    ['timeout', 'timeout_ms'],
  ])('%s runs nothing, and is told of %s', async (name, meant) => {
    for (const effect of ['input', 'execute']) {
      expect(await call({ [name]: false }, { effect })).toEqual({
        error: `InvalidArgument: act has no argument "${name}". Did you mean "${meant}"?`,
      });
    }
  });

  test('a name that is like no other is answered with those that there are', async () => {
    expect(await call({ gently: true })).toEqual({
      error: expect.stringContaining('"gently". It takes selector, key, clear_before_typing,'),
    });
  });

  test('a read goes on, with a warning', async () => {
    expect(await call({ selecter: 'a', key: 'b' }, { effect: 'read' })).toEqual({
      ran: { key: 'b' },
      warnings: ['act has no argument "selecter", so it was ignored. Did you mean "selector"?'],
    });
  });

  test('keys inside an object are judged where it has named ones, also when it is sent as text', async () => {
    expect(await call({ at: '{"xPercentage": 5}' })).toEqual({
      error: 'InvalidArgument: act has no argument "at.xPercentage". Did you mean "x_percentage"?',
    });
    expect(await call({ env: { ANY: 'a' } })).toEqual({ ran: { env: { ANY: 'a' } } });
  });

  test('null says nothing, under any name', async () => {
    expect(await call({ gently: null, key: null, at: { x_percentage: null, z: null } })).toEqual({
      ran: { at: { x_percentage: 50 } },
    });
  });

  test('what clients add is dropped, but not an action that the caller chose', async () => {
    const n8n = { sessionId: 's', action: 'sendMessage', chatInput: 'hi', tool: 'act', toolCallId: 'c' };
    expect(await call({ ...n8n, task_progress: '- [x] a', _meta: {}, key: 'a' })).toEqual({
      ran: { key: 'a' },
    });
    expect((await call({ action: 'double' })).ran).toBeUndefined();
  });

  test('an unused argument is accepted, and warned of if it asks for something', async () => {
    expect(await call({ depth: 5 })).toEqual({ ran: {}, warnings: ['act takes "depth" but ignores it.'] });
    expect(await call({ depth: '' })).toEqual({ ran: {} });
  });

  test.each(['__proto__', 'constructor'])('%s is a name like any other', async (name) => {
    expect(await call(JSON.parse(`{"${name}": {"key": "a"}}`))).toEqual({
      error: expect.stringContaining(`no argument "${name}"`),
    });
  });
});

describe('in a file', () => {
  const fromFile = true;

  test.each(
    `index nth matchIndex window_title title base_element name x cwd working-dir
     dry_run dryRun DRYRUN simulate read_only append if_exists overwrite clear_first max_count when
     timeout timeoutMs kye keyy`.split(/\s+/),
  )('%s runs nothing', async (name) => {
    expect(await call({ [name]: 1 }, { fromFile })).toEqual({ error: expect.stringContaining(`"${name}"`) });
  });

  test.each(
    `include_invisible include_window_title wait_for_window max_retries description comment use_clipboard
     delay_ms continue_on_error capture_output end reason`.split(/\s+/),
  )('%s only earns a warning', async (name) => {
    expect(await call({ [name]: 1 }, { fromFile })).toEqual({
      ran: {},
      warnings: [expect.stringContaining(`"${name}", so it was ignored`)],
    });
  });

  test('any one slip in a longer name is an error that names it', async () => {
    const slips = [
      (name, at, letter) => name.slice(0, at) + letter + name.slice(at),
      (name, at, letter) => name.slice(0, at) + letter + name.slice(at + 1),
      (name, at) => name.slice(0, at) + name.slice(at + 1),
      (name, at) => name.slice(0, at) + name[at + 1] + name[at] + name.slice(at + 2),
    ];
    const property = fc.asyncProperty(
      fc.constantFrom('selector', 'clear_before_typing', 'timeout_ms', 'skipLaunch'),
      fc.constantFrom(...slips),
      fc.nat(),
      fc.constantFrom(...'aeqz'),
      async (name, slip, at, letter) => {
        const typed = slip(name, at % (name.length - 1), letter);
        fc.pre(typed !== name);
        expect(await call({ [typed]: 1 }, { fromFile })).toEqual({
          error: expect.stringContaining(`Did you mean "${name}"?`),
        });
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
