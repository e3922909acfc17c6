import type { Found, Outcome } from '@terminator-kit/desktop';
import type { DesktopAccess, Witness } from '@terminator-kit/desktop-tools';
import { type Dialog, dialogsOf } from './dialogs.ts';
import { idFallback } from './places.ts';
import type { Check } from './recording.ts';

/** What was on screen around one action. */
export class Sightings implements Witness {
  /** The target, as it was before the input. */
  element?: Found;
  byId?: string;
  destinationById?: string;
  outcome?: Outcome;
  before: Dialog[] = [];
  after: Dialog[] = [];
  #sawDestination = false;
  readonly #access: DesktopAccess;

  constructor(access: DesktopAccess) {
    this.#access = access;
  }

  readonly found: Witness['found'] = async (element, progress) => {
    if (this.element) return;
    const desktop = await this.#access.desktop(progress);
    this.element = element;
    this.before = await dialogsOf(desktop, element.app, progress);
    this.byId = await idFallback(desktop, element, progress);
  };

  readonly foundDestination: Witness['foundDestination'] = async (element, progress) => {
    if (this.#sawDestination) return;
    this.#sawDestination = true;
    this.destinationById = await idFallback(await this.#access.desktop(progress), element, progress);
  };

  readonly acted: Witness['acted'] = async (outcome, progress) => {
    const desktop = await this.#access.desktop(progress);
    // A click at a point finds no target, but has read the window there.
    if ('window' in outcome && outcome.window && !this.element) {
      this.element = { ...outcome.window, selector: '', matchCount: 1, warnings: [] };
      this.before = await dialogsOf(desktop, outcome.window.app, progress);
    }
    this.outcome = outcome;
    this.after = outcome.app ? await dialogsOf(desktop, outcome.app, progress) : [];
  };

  /** The dialog that the target is, or is in. */
  get dialog(): Dialog | undefined {
    return this.before.find(({ ref }) => ref === this.element?.window.node.ref);
  }

  /** Undefined for a tool that is not followed. */
  get dialogsMet(): string[] | undefined {
    return this.element && selectorsOf([...this.before, ...this.after]);
  }

  /** That a dialog came, or that the one which was answered went. */
  dialogChecks(later = this.after): Check[] {
    const { dialog } = this;
    const opened = later.filter(({ ref }) => !this.before.some((earlier) => earlier.ref === ref));
    const closed =
      dialog && !later.some(({ ref, selector }) => ref === dialog.ref || selector === dialog.selector);
    return [
      ...opened.map(({ check }): Check => ({ argument: 'verify_element_exists', selector: check })),
      ...(closed ? [{ argument: 'verify_element_not_exists', selector: dialog.check } as const] : []),
    ];
  }
}

/** The first for each. */
export function selectorsOf(dialogs: readonly Dialog[]): string[] {
  return [...new Map(dialogs.toReversed().map(({ ref, selector }) => [ref, selector])).values()].reverse();
}
