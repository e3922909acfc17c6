import { useTransport } from '@terminator-kit/classic/client';
import fc from 'fast-check';
import {
  createStep,
  createStepEmitter,
  createWorkflow,
  createWorkflowRunner,
  emit,
  next,
  retry,
  success,
  WorkflowError,
  z,
} from './entries/workflow.ts';
import { surroundings } from './surroundings.ts';
import { plainData, restoredData, savedData } from './values.ts';

const input = z.object({ n: z.number().default(1) });
const quiet = { info() {}, success() {}, warn() {}, error() {}, debug() {} };
const step = (id, execute = () => undefined, more = {}) =>
  createStep({ id, name: id.toUpperCase(), execute, ...more });
const flow = (steps, more = {}) => createWorkflow({ input, steps, ...more });
const run = (steps, more = {}, range?) => flow(steps, more).run({}, undefined, quiet, range);
const fail =
  (message = 'no') =>
  () => {
    throw new Error(message);
  };
/** Notes its id in the state. */
const mark = (id, more = {}) => step(id, ({ context }) => ({ seen: (context.state.seen ?? '') + id }), more);
const seen = (response) => response.state.context.state.seen;

let events;
beforeEach(() => {
  events = [];
  surroundings.onEvent = (event) => events.push(event);
});

test('what steps return becomes state and data, and the engine tells of each', async () => {
  const response = await run([
    step('a', () => ({ state: { x: 1 }, data: 'A' })),
    step('b', ({ input }) => ({ y: input.n })),
    step('c', ({ context }) => context.setState(({ x }) => ({ x: x + 1 }))),
    step('d', () => 'text'),
  ]);
  expect(response).toMatchObject({
    status: 'executed_without_error',
    data: { a: 'A' },
    lastStepId: 'd',
    lastStepIndex: 3,
  });
  expect(response.state.context.state).toEqual({ x: 2, y: 1 });
  expect(events.slice(0, 2)).toMatchObject([
    { __mcp_event__: true, type: 'step_started', stepId: 'a', stepName: 'A', stepIndex: 1, totalSteps: 4 },
    { type: 'step_completed', stepId: 'a' },
  ]);
});

test('with no steps it is a builder, whose onError cannot replace the response', async () => {
  const builder = createWorkflow({ input, name: 'Mine' });
  expect(['build' in builder, 'build' in flow([step('a')])]).toEqual([true, false]);
  const heard = [];
  const built = builder
    .step(step('a', fail()))
    .onError(({ step }) => (heard.push(step.config.id), { status: 'success' }))
    .build();
  expect(built.getMetadata()).toMatchObject({ name: 'Mine', steps: [{ id: 'a', name: 'A' }] });
  expect(await built.run({})).toMatchObject({
    status: 'execution_error',
    error: { category: 'technical', code: 'UNKNOWN_ERROR', metadata: { step: 'A', stepId: 'a' } },
  });
  expect(heard).toEqual(['a']);
  await expect(built.run({ n: 'x' })).rejects.toThrow('Input validation failed: n: Expected number');
});

test('a marker beats the next key, a false condition skips it, and a loop ends', async () => {
  const steps = [
    mark('a', { condition: () => false, next: 'e' }),
    step('b', () => next('d'), { next: 'c', expect: () => ({ success: false }) }),
    mark('c'),
    mark('d', { next: ({ context }) => (context.state.seen === 'd' ? 'c' : undefined) }),
    mark('e'),
  ];
  expect(seen(await run(steps))).toBe('dcde');
  expect((await run([step('a', () => next('z'))])).message).toContain("'z' not found");
  expect((await run([mark('a', { next: 'a' })])).message).toContain('exceeded maximum iterations');
});

test('expect sees merged state and the data', async () => {
  const expectation = ({ result, context }) => ({ success: false, message: `${result} ${context.state.x}` });
  const response = await run([
    step('a', () => ({ data: 7, state: { x: 8 } }), { expect: expectation }),
    mark('b'),
  ]);
  expect(response).toMatchObject({ message: 'Expectation failed: 7 8', lastStepId: 'a' });
});

test('retries run out, and the retry marker has no limit', async () => {
  let tries = 0;
  const response = await run([step('a', () => (tries++, fail()()), { retries: 2, retryDelayMs: 1 })]);
  expect([tries, response.error.code]).toEqual([3, 'MAX_RETRIES_EXCEEDED']);
  expect((await run([step('a', () => (++tries < 1500 ? retry() : { data: tries }))])).data).toEqual({
    a: 1500,
  });
});

describe("a step's onError", () => {
  const flaky = (onError, failures = 2) => {
    let tries = 0;
    return step('a', () => (tries++ < failures ? fail()() : { data: { rows: 3 } }), { onError, retries: 9 });
  };

  test.each([
    ['returns its retry', ({ retry }) => retry()],
    ['awaits it', async ({ retry }) => void (await retry())],
    ['forgets to await it', ({ retry }) => void retry()],
    ['returns the marker', () => retry()],
  ])('that %s passes with the data, and counts attempts', async (_how, handler) => {
    const attempts = [];
    const response = await run([flaky((args) => (attempts.push(args.attempt), handler(args)))]);
    expect([response.status, response.data, attempts]).toEqual([
      'executed_without_error',
      { a: { rows: 3 } },
      [0, 1],
    ]);
  });

  test('can give up or let the error pass', async () => {
    const givesUp = ({ attempt, retry }) =>
      attempt < 1 ? retry() : { recoverable: false, reason: 'enough' };
    expect((await run([flaky(givesUp)])).error).toMatchObject({ code: 'RECOVERY_FAILED', message: 'no' });
    expect(seen(await run([flaky(() => undefined), mark('b')]))).toBe('b');
  });
});

test('success() ends the run without onSuccess, and fails it when it says so', async () => {
  const ending = (result) =>
    run([step('a', () => success(result)), step('b', fail())], { onSuccess: fail() });
  expect(await ending({ message: 'Nothing to do' })).toMatchObject({
    status: 'executed_without_error',
    data: { message: 'Nothing to do' },
  });
  expect(await ending({ success: false, message: 'Refused' })).toMatchObject({
    status: 'execution_error',
    message: 'Refused',
  });
});

test("the workflow's handlers replace the data or the response", async () => {
  const error = WorkflowError({ category: 'business', code: 'DUPLICATE', message: 'Twice' });
  const failing = [step('a', () => Promise.reject(error))];
  expect((await run([mark('a')], { onSuccess: ({ lastStepId }) => ({ lastStepId }) })).data).toEqual({
    lastStepId: 'a',
  });
  expect((await run([mark('a')], { onSuccess: () => ({ success: false }) })).status).toBe('execution_error');
  expect((await run([mark('a')], { onSuccess: fail('late') })).message).toBe('late');
  expect((await run(failing, { onError: () => ({ status: 'user_input_required' }) })).status).toBe(
    'user_input_required',
  );
  expect((await run(failing, { onError: fail() })).error).toMatchObject({
    category: 'business',
    code: 'DUPLICATE',
  });
});

test.each([['text'], [null], [Object.freeze(new Error('text'))], [new DOMException('text', 'AbortError')]])(
  'a step that throws %p fails the run',
  async (thrown) => {
    const response = await run([step('a', () => Promise.reject(thrown), { retries: 1, retryDelayMs: 0 })]);
    expect(response.error).toMatchObject({ message: thrown ? 'text' : 'null', code: 'MAX_RETRIES_EXCEEDED' });
  },
);

test('a range follows the next key inside it, and runs no handlers', async () => {
  const steps = [mark('a'), mark('b', { next: 'd' }), mark('c'), mark('d', { next: 'a' }), mark('e')];
  const range = { startFromStep: 'b', endAtStep: 'd', restoredState: { context: { state: { seen: '>' } } } };
  expect(seen(await run(steps, { onSuccess: fail() }, range))).toBe('>bd');
  await expect(run(steps, {}, { endAtStep: 'z' })).rejects.toThrow("End step 'z' not found");

  const workflow = flow([mark('a', { condition: () => false }), step('b', fail())]);
  const runner = createWorkflowRunner({ workflow, inputs: {}, restoredState: {} });
  expect(await runner.run()).toEqual({
    status: 'executed_with_error',
    lastStepId: 'b',
    lastStepIndex: 1,
    error: 'no',
  });
  expect(runner.getState().stepResults).toEqual({
    a: { status: 'skipped' },
    b: { status: 'executed_with_error', error: 'no' },
  });
});

test('a step that has timed out can neither drive the desktop nor set state', async () => {
  const calls = [];
  useTransport({
    callSync: (request) => (calls.push(request), {}),
    call: async (request) => (calls.push(request), {}),
  });
  const [gate, late] = [Promise.withResolvers(), Promise.withResolvers()];
  const slow = async ({ desktop, context }) => {
    await gate.promise;
    context.setState({ late: true });
    late.resolve(await (async () => desktop.clickByIndex(1))().catch(({ message }) => message));
  };
  const response = await run([
    step('a', slow, { timeout: 5, onError: () => undefined }),
    step('b', async ({ desktop }) => (gate.resolve(), desktop.root(), { data: await late.promise }), {
      timeout: 100_000,
    }),
  ]);
  expect([response.data, response.state.context.state]).toEqual([{ b: 'Step timeout after 5ms' }, {}]);
  expect(calls).toMatchObject([{ method: 'root', timeoutMs: expect.any(Number) }]);
});

test("a step's emitter names the step, and an image is told from a path", () => {
  const own = createStepEmitter('id', 'Name');
  own.log('warn', 'careful');
  own.data('total', 5n);
  emit.screenshot('shot.png');
  emit.screenshot('data:image/png;base64,AA==');
  expect(events).toMatchObject([
    { type: 'log', level: 'warn', message: '[Name] careful' },
    { type: 'data', key: 'id.total', value: '5' },
    { path: 'shot.png' },
    { base64: 'data:image/png;base64,AA==' },
  ]);
});

test('saved values come back as they were, and one that cannot says so when it is used', () => {
  const roundTrip = (value) =>
    restoredData(JSON.parse(JSON.stringify(savedData({ value }))), 'context').value;
  const leaf = fc.oneof(
    fc.string(),
    fc.bigInt(),
    fc.date({ noInvalidDate: true }),
    fc.constantFrom(NaN, Infinity, null, 1.5),
  );
  const { any } = fc.letrec((tie) => ({
    any: fc.oneof(
      { depthSize: 'small' },
      leaf,
      fc.array(tie('any'), { maxLength: 3 }),
      fc.array(tie('any'), { maxLength: 3 }).map((items) => new Set(items)),
      fc.tuple(leaf, tie('any')).map((entry) => new Map([entry])),
      fc.record({ a: tie('any') }, { noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(any, (value) => expect(roundTrip(value)).toEqual(value)),
    { seed: 1 },
  );
  const circle = { call() {} };
  circle.self = circle;
  expect(plainData(circle)).toEqual({ call: '[function]', self: '[circular reference]' });
  expect(() => roundTrip(circle).call()).toThrow('context.value.call held a live function');
});
