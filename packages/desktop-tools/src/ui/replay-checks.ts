import { hasCode, type Progress } from '@terminator-kit/core';
import {
  type AppView,
  type Desktop,
  type Element,
  readWithValues,
  requireOnlyDialogs,
  verify,
} from '@terminator-kit/desktop';
import type { SharedArguments } from './fields.ts';
import type { Reply } from './replies.ts';

/** How long the recorded words are waited for where they are not likely to come. */
const UNLIKELY_MS = 2000;

/** Fails an action that meets a dialog other than the expected ones. */
export class DialogGuard {
  readonly #desktop: Desktop;
  readonly #expected: readonly string[];
  readonly #patienceMs: number;

  constructor(desktop: Desktop, expected: readonly string[], { verify_timeout_ms = 0 }: SharedArguments) {
    this.#desktop = desktop;
    this.#expected = expected;
    this.#patienceMs = verify_timeout_ms;
  }

  /** It cannot wait for one to go, since the element that was found may be in it. */
  before(app: AppView, progress: Progress): Promise<void> {
    return requireOnlyDialogs(this.#desktop, app, { expected: this.#expected, patienceMs: 0 }, progress);
  }

  /** One that only shows progress is given time to go. */
  async after(app: AppView | undefined, progress: Progress): Promise<void> {
    const wanted = { expected: this.#expected, patienceMs: this.#patienceMs };
    if (app) await requireOnlyDialogs(this.#desktop, app, wanted, progress);
  }

  /** A dialog may come while a check is waited for, and then says more than that the check failed. */
  async around<T>(checking: Promise<T>, earlier: AppView | undefined, progress: Progress): Promise<T> {
    const read = async (): Promise<AppView | undefined> =>
      earlier && readWithValues(this.#desktop, earlier, progress);
    const result = await checking.catch(async (error: unknown) => {
      const now = hasCode(error, 'VerificationFailed') ? await read() : undefined;
      if (now) await this.before(now, progress);
      throw error;
    });
    await this.after(await read(), progress);
    return result;
  }
}

/** Gives the arguments without their verification where `verify_unless_fallback` excuses it, and says so in `reply`. */
export async function waiveVerification(
  desktop: Desktop,
  subject: Element | undefined,
  reply: Reply,
  args: SharedArguments,
  progress: Progress,
): Promise<SharedArguments> {
  if (!args.verify_unless_fallback || !reply.fallback || reply.effect !== 'confirmed') return args;
  const { verify_element_exists: exists, verify_element_not_exists: notExists, ...rest } = args;
  const timeoutMs = Math.min(UNLIKELY_MS, args.verify_timeout_ms ?? UNLIKELY_MS);
  try {
    await verify(desktop, { homePid: subject?.app.owner.pid }, { exists, notExists, timeoutMs }, progress);
    return args;
  } catch (error) {
    if (!hasCode(error, 'VerificationFailed')) throw error;
    reply.verification_waived = true;
    reply.warnings = [
      ...((reply.warnings as string[] | undefined) ?? []),
      `The element has another name, and the check ${exists ?? notExists} does not hold, so only a change on screen was confirmed.`,
    ];
    return rest;
  }
}
