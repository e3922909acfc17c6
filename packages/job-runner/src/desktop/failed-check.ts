import type { SequenceFailure } from './evidence.ts';

interface StepResult {
  step_id?: string;
  tool_name?: string;
  status?: string;
  executed?: boolean;
  results?: StepResult[];
}

/** The part of a sequence's record that tells how far it came. */
export interface Course {
  results?: StepResult[];
  failure?: SequenceFailure;
  /** A TypeScript workflow's, whose results end at the failure. */
  metadata?: { steps?: { id: string }[] };
}

const CHECKS = ['wait_for_element', 'validate_element'];
/** How a check says that the screen is not as it should be, where any other error says that it could not look. */
const MISSES =
  /^(Element\w+|WindowNotFound|Timeout|VerificationFailed|ApplicationNotResponding|ApplicationExited)$/;
const OUT_OF_TIME = /^The (sequence|step) timed out/;

const isCheck = ({ tool_name, step_id = '' }: StepResult): boolean =>
  tool_name === undefined ? step_id.startsWith('wait_for') : CHECKS.includes(tool_name);
const flattened = (steps: StepResult[]): StepResult[] =>
  steps.flatMap((step) => (step.results ? flattened(step.results) : step));

/** Whether a run did all of its actions, and then did not find on screen what it looked for. */
export function failedAtCheck({ results = [], failure, metadata }: Course): boolean {
  if (!failure || OUT_OF_TIME.test(failure.error ?? '')) return false;
  const steps = flattened(results);
  const at = steps.findIndex(({ status }) => status === 'error');
  const failed = steps[at];
  // With no failed step, the output parser has refused what it read. One that threw has an error type.
  if (!failed) return failure.error_type === undefined && steps.length > 0;

  const listed = metadata?.steps?.map(({ id }) => ({ step_id: id })) ?? [];
  const unrun = [
    ...steps.slice(at + 1).filter(({ executed }) => !executed),
    ...listed.slice(listed.findIndex(({ step_id }) => step_id === failed.step_id) + 1),
  ];
  const { error_type = '' } = failure;
  // An action's own verification is the check only if none follows it.
  if (!isCheck(failed)) return error_type === 'VerificationFailed' && unrun.length === 0;
  const hasActed = steps.slice(0, at).some((step) => step.executed && !isCheck(step));
  return hasActed && MISSES.test(error_type) && unrun.every(isCheck);
}
