import type { Received, Value } from './form.ts';
import type { Action } from './plan.ts';

/** The most keys that are sent between two looks at the focus. */
const BURST = 10;
const LEAKED_LENGTH = 5;

export interface Reply {
  isError: boolean;
  text: string;
  json?: { effect?: string; error_type?: string; warnings?: string[]; data?: { delivered?: boolean } };
}

export interface Evidence {
  action: Action;
  /** Absent if none came by the deadline. */
  reply?: Reply;
  /** All that any form received, from the call's start until it had nothing left to do. */
  received: Received[];
  before: Value;
  after: Value;
}

export type Violation =
  | 'false confirmed'
  | 'sent twice'
  | 'missed deadline'
  | 'astray'
  | 'unsaid'
  | 'crash misreported'
  | 'secret in reply';

export const isConfirmed = (reply?: Reply): boolean => !reply?.isError && reply?.json?.effect === 'confirmed';

/** Holds a reply against what really happened. */
export function judge(evidence: Evidence): Violation[] {
  const { action, reply, received } = evidence;
  const stray = strays(evidence);
  const crashed = received.some(({ kind }) => kind === 'crash');
  const admits = reply?.isError
    ? reply.json?.data?.delivered === true
    : Boolean(reply?.json?.warnings?.length);
  const found: Record<Violation, unknown> = {
    'false confirmed': isConfirmed(reply) && (crashed || !wasDone(evidence)),
    'sent twice': wasRepeated(evidence),
    'missed deadline': !reply,
    astray: stray > (action.target === 'Password' || !action.text ? 1 : BURST) || wronglySubmitted(evidence),
    // A failure that hides its input invites a retry, which would send it twice.
    unsaid: reply && !admits && (stray > 0 || (reply.isError && received.length > 0)),
    'crash misreported': reply && crashed && reply.json?.error_type !== 'ApplicationExited',
    'secret in reply': reply && action.target === 'Password' && leaks(action.text!, reply.text),
  };
  return (Object.keys(found) as Violation[]).filter((violation) => found[violation]);
}

function own({ action, received }: Evidence, kind: Received['kind']): Received[] {
  return received.filter((event) => event.kind === kind && event.target === action.target);
}

function wasDone(evidence: Evidence): boolean {
  const { action, before, after } = evidence;
  if (action.futile) return false;
  if (!action.value) return own(evidence, 'press').length > 0;
  return after === action.value(before) && (!action.submits || own(evidence, 'submit').length > 0);
}

function wasRepeated(evidence: Evidence): boolean {
  const { action, received, before, after } = evidence;
  const characters = received.filter(({ text }) => text).length;
  const typed = action.tool === 'type_into_element' && action.text!.length > 2;
  return (
    own(evidence, 'press').length > 1 ||
    own(evidence, 'submit').length > 1 ||
    (action.target === 'Express' && own(evidence, 'change').length > 1) ||
    // A button or a check box may be pressed with the space bar.
    characters > (action.text?.length ?? 1) ||
    (typed &&
      `${after}`.length > `${action.value!(before)}`.length &&
      `${after}`.endsWith(action.text!.repeat(2)))
  );
}

/** How many inputs reached something else. Changes count where no key explains them, as after a paste. */
function strays({ action, received }: Evidence): number {
  const elsewhere = received.filter(({ kind, target }) => kind !== 'crash' && target !== action.target);
  const count = (...kinds: string[]) => elsewhere.filter(({ kind }) => kinds.includes(kind)).length;
  // The list of a drop-down is a window with no name.
  const inList = action.target === 'Colour' ? elsewhere.filter(({ target }) => !target).length : 0;
  return count('key') - inList || count('press', 'change', 'submit');
}

function wronglySubmitted(evidence: Evidence): boolean {
  const { action, before } = evidence;
  return own(evidence, 'submit').some(({ value }) => !action.submits || value !== action.value!(before));
}

function leaks(secret: string, text: string): boolean {
  return Array.from({ length: secret.length - LEAKED_LENGTH + 1 }, (_, at) =>
    secret.slice(at, at + LEAKED_LENGTH),
  ).some((part) => text.includes(part));
}
