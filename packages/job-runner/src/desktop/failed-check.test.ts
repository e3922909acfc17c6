import { failedAtCheck } from './failed-check.ts';

const TOOLS = { act: 'click_element', check: 'wait_for_element' };

/** `!` marks the step that failed, and `-` one that was not run. */
const course = (steps: string, error_type?: string, error = 'No') => ({
  failure: { error, error_type },
  results: steps.split(' ').map((step) => ({
    tool_name: TOOLS[step.replace(/\W/, '')],
    status: step.endsWith('!') ? 'error' : 'other',
    executed: !step.endsWith('-'),
  })),
});

test.each([
  ['act check!', 'ElementNotFound', true],
  ['act check check! check-', 'ElementNotFound', true],
  ['act check! act', 'ElementNotFound', true],
  ['act act!', 'VerificationFailed', true],
  ['act check', undefined, true],
  ['act check', 'ScriptFailed', false],
  ['act! check-', 'ElementNotFound', false],
  ['act! check-', 'VerificationFailed', false],
  ['act act!', 'ElementNotFound', false],
  ['act check! act- check-', 'ElementNotFound', false],
  ['check!', 'WindowNotFound', false],
  ['act check!', 'InvalidSelector', false],
])('%s, with %s, is a failure at the check: %s', (steps, type, expected) => {
  expect(failedAtCheck(course(steps, type))).toBe(expected);
});

test('a run that is out of time has shown nothing', () => {
  expect(failedAtCheck(course('act check!', 'Timeout', 'The step timed out after 5 ms'))).toBe(false);
});

test("a TypeScript workflow's checks are known by their ids", () => {
  const ran = (...later: string[]) => ({
    failure: { error: 'No', error_type: 'ElementNotFound' },
    results: [
      { step_id: 'open', status: 'success', executed: true },
      { step_id: 'wait_for_result', status: 'error', executed: true },
    ],
    metadata: { steps: ['open', 'wait_for_result', ...later].map((id) => ({ id })) },
  });
  expect([ran(), ran('click_pay')].map(failedAtCheck)).toEqual([true, false]);
});
