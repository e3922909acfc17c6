import type { Secrets } from '@terminator-kit/core';
import type { Action, Recording } from './recording.ts';

type Marker = <T>(data: T) => T;

/**
 * Writes each secret as `<secret NAME>`. A piece or an encoding of one becomes a secret of its own, since a
 * replay that entered the secret in its place would do something else.
 */
export function secretMarker(secrets: Secrets, recording: Recording): Marker {
  return (data) =>
    secrets.substitute(data, (hidden, secret) => {
      const name = secret?.names[0] ?? 'secret';
      if (hidden === secret?.text) return `<secret ${name}>`;
      return `<secret ${recording.namePassword(hidden, `${name.replace(/\W/g, '_')}_derived`)}>`;
    });
}

/** Only the parts that hold the user's text. */
export function markAction(action: Action, mark: Marker): Action {
  const inValues = (args: Action['args']): Action['args'] =>
    Object.fromEntries(Object.entries(args).map(([name, value]) => [name, mark(value)]));
  const inChecks = (checks: Action['seenChecks']): Action['seenChecks'] =>
    checks.map((check) => ({ ...check, selector: mark(check.selector) }));
  return {
    ...action,
    args: inValues(action.args),
    subject: mark(action.subject),
    askedChecks: inChecks(action.askedChecks),
    seenChecks: inChecks(action.seenChecks),
    dialogs: action.dialogs?.map(mark),
  };
}
