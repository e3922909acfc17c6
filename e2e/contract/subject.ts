import {
  type Detail,
  type Driver,
  flatten,
  type NativeWindow,
  type Role,
  type UiNode,
} from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';

/**
 * A driver, and one running application that the contract's cases share. Its window holds these controls, and the
 * application itself reports `[name, value]` for what happens to them:
 *
 * - edits Customer, Passphrase (a password field) and Locked (disabled): their text, at each change;
 * - a check box Express, off at first: true or false;
 * - a slider Volume from 0 to 100: the number;
 * - buttons Inert, Late (disabled), Keep (renames itself Delete when pressed) and Ask: true;
 * - Ask opens a modal dialog "Are you sure", whose button Confirm destroys it and reports `answered`;
 * - tab items First (selected) and Second;
 * - a table Orders with the columns Order and Amount, whose row n, from 1, holds `Order 00000n` and 3n.
 */
export interface Subject {
  driver: Driver;
  pid: number;
  title: string;
  /** At least 50. */
  rows: number;
  events(): [name: string, value: unknown][];
  /** Stops the application from answering, until the result is called. */
  freeze(): () => void;
  /** Holds Shift down as a person would, until the result is called. For a driver that has `neutralize`. */
  holdShift?(): () => void;
  /** Ends the application. Only the last case does so. */
  kill(): void;
}

export interface ContractCase {
  name: string;
  run(subject: Subject, progress: Progress): Promise<void>;
}

/** Cases run in order, each once, on one subject. They use node:assert, so that any test runner can host them. */
export function runCase(contractCase: ContractCase, subject: Subject): Promise<void> {
  const limit = { timeoutMs: 60_000, what: contractCase.name };
  return Progress.run(limit, (progress) => contractCase.run(subject, progress));
}

export async function nodesOf({ driver, pid }: Subject, progress: Progress): Promise<UiNode[]> {
  return (await driver.tree.snapshot(pid, progress)).flatMap(({ node }) => flatten(node));
}

/** Waits until a fresh snapshot holds such an element, and `ready` is true of it. */
export function element(
  subject: Subject,
  progress: Progress,
  [role, name]: [Role, string],
  details: Detail[] = [],
  ready: (node: UiNode) => boolean = () => true,
): Promise<UiNode> {
  progress.note(`waiting for ${role} "${name}" with ${ready}`);
  return progress.poll(20, async () => {
    const found = (await nodesOf(subject, progress)).find((node) => node.role === role && node.name === name);
    if (found) await subject.driver.tree.describe([found], details, progress);
    return found && ready(found) && found;
  });
}

/** Runs `act`, and waits until the application reports that event. */
export async function causes(
  subject: Subject,
  progress: Progress,
  event: [string, unknown],
  act: () => Promise<unknown>,
): Promise<void> {
  const before = subject.events().length;
  assert.notEqual(await act(), false, `The action that should cause ${event} was refused`);
  progress.note(`waiting for the application to report ${event}`);
  await progress.poll(10, () =>
    subject
      .events()
      .slice(before)
      .some((reported) => isDeepStrictEqual(reported, event)),
  );
}

export function mainWindow(
  { driver, pid, title }: Subject,
  progress: Progress,
  ready: (window: NativeWindow) => boolean = () => true,
): Promise<NativeWindow> {
  progress.note(`waiting for the window with ${ready}`);
  return progress.poll(20, () =>
    driver.windows.list().find((window) => window.pid === pid && window.title === title && ready(window)),
  );
}
