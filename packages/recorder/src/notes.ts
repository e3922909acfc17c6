import { AutomationError, describeError, type ToolRegistry } from '@terminator-kit/core';
import { joinSelectors, parseSelector, processScope, quoteIfNeeded } from '@terminator-kit/selector';
import { CHECKING } from './calls.ts';
import { withoutEchoes } from './echoes.ts';
import { Journal } from './journal.ts';
import { plainStep, type Step } from './steps.ts';

/** A longer save holds up the readings, so it waits for a pause, or until it is a small share of the time. */
const QUICK_SAVE_MS = 50;
const SAVING_SHARE = 0.1;

export interface NoteOptions {
  path: string;
  overwrite?: boolean;
  name?: string;
  registry: ToolRegistry;
  /** Selectors for what must show at the end. */
  expect?: readonly string[];
  /** Hears each step as a numbered line, and whatever else a person should see. */
  say?(line: string): void;
  warn?(text: string): void;
  onStep?(step: Step): void;
}

export interface Summary {
  /** Undefined if nothing was recorded. */
  path: string | undefined;
  steps: string[];
  variables: string[];
  /** Those that a replay must be given. */
  secrets: string[];
  warnings: string[];
  yaml: string;
  /** Why the recording ended by itself. */
  failure?: string;
}

/** Keeps the file, and the person, up to date with the steps. */
export class Notes {
  readonly #options: NoteOptions;
  #journal: Journal;
  #told: string[] = [];
  #saved = '';
  #nextSaveAt = 0;
  #lastFailure: string | undefined;

  constructor(options: NoteOptions) {
    options.expect?.forEach((selector) => parseSelector(selector));
    this.#options = options;
    this.#journal = new Journal(options.path, options);
  }

  /** Only the `firm` steps are told, since the rest are about to change. If it is `complete`, no others remain. */
  update(draft: Step[], firm: Step[], complete: boolean): void {
    const steps = withoutEchoes(draft);
    // Readings come many times a second, and mostly change nothing.
    const saving = JSON.stringify(steps.map(({ action }) => action));
    if (saving !== this.#saved) {
      const began = performance.now();
      if (!complete && began < this.#nextSaveAt) return;
      try {
        this.#journal.save(this.#withChecks(steps));
        const ms = performance.now() - began;
        this.#nextSaveAt = ms > QUICK_SAVE_MS ? began + ms / SAVING_SHARE : 0;
        this.#saved = saving;
      } catch (error) {
        const failure = describeError(error);
        if (failure !== this.#lastFailure) this.#options.warn?.((this.#lastFailure = failure));
      }
    }
    this.#tell(withoutEchoes(firm), complete);
  }

  finish(draft: Step[], last: { path?: string; overwrite?: boolean; expect?: readonly string[] }): Summary {
    const steps = this.#withChecks(withoutEchoes(draft), last.expect);
    this.#tell(steps, true);
    const { yaml, variables, secrets, warnings } = this.#journal.render(steps);
    const old = this.#journal;
    try {
      const journal =
        last.path && last.path !== old.path ? new Journal(last.path, { ...this.#options, ...last }) : old;
      journal.save(steps);
      if (journal !== old) old.save([]);
      this.#journal = journal;
    } catch (error) {
      if (error instanceof AutomationError) error.data.yaml = yaml;
      throw error;
    }
    return {
      path: steps.length > 0 ? this.#journal.path : undefined,
      steps: steps.map(({ line }) => line),
      variables,
      secrets,
      warnings,
      yaml,
    };
  }

  #withChecks(steps: Step[], more: readonly string[] = []): Step[] {
    if (steps.length === 0) return steps;
    const process = steps.findLast((step) => step.process)?.process;
    const checks = [...(this.#options.expect ?? []), ...more].map((selector) => {
      const scope =
        process && !processScope(parseSelector(selector)) ? `process:${quoteIfNeeded(process)}` : undefined;
      const args = { selector: joinSelectors(scope, selector), ...CHECKING };
      return plainStep('wait_for_element', args, 'result', `expect ${selector}`, { isCheck: true });
    });
    return [...steps, ...checks];
  }

  /** A number that comes again replaces its step. */
  #tell(steps: readonly Step[], complete: boolean): void {
    const { say, onStep } = this.#options;
    const number = (at: number): string => String(at + 1).padStart(3);
    steps.forEach((step, at) => {
      if (step.line === this.#told[at]) return;
      say?.(`${number(at)}  ${step.line}${this.#told[at] === undefined ? '' : '  (replaced)'}`);
      for (const warning of step.action.warnings) say?.(`     Warning: ${warning}`);
      this.#told[at] = step.line;
      onStep?.(step);
    });
    if (!complete) return;
    this.#told.splice(steps.length).forEach((_, at) => say?.(`${number(steps.length + at)}  (dropped)`));
  }
}
