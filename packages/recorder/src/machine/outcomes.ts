import type { Direction, KeyStroke, Modifier, MouseButton, Point } from '@terminator-kit/accessibility';
import type { AppView, Element, Snapshot } from '@terminator-kit/desktop';
import type { Print } from './prints.ts';

/** What a person brought about. None holds the text of a password. */
export type Outcome = Circumstances &
  (
    | { kind: 'click'; at: Point; button: MouseButton; modifiers: readonly Modifier[]; double?: boolean }
    | { kind: 'text'; was: string; value: string }
    /** Typing whose text is not kept. */
    | { kind: 'secret'; prints?: Print[] }
    | { kind: 'option' | 'number' | 'address'; value: string }
    | { kind: 'state'; on: boolean }
    | {
        kind: 'keys';
        strokes: readonly KeyStroke[];
        /** The name of the table's cell that took them. */ cell?: string;
      }
    /** What the cell with a sheet's cursor was given, and the key that ended that. */
    | { kind: 'entry'; value: string; leave: 'Enter' | 'Tab'; cell?: string }
    | { kind: 'menu'; path: string[]; fromBar: boolean }
    | { kind: 'drag'; at: Point; to: Element; toPoint: Point; modifiers: readonly Modifier[] }
    | { kind: 'scroll'; direction: Direction; notches: number }
    | { kind: 'close' }
    | { kind: 'expect'; pointer?: Point }
  );

interface Circumstances {
  /** As it was before. For keys that go wherever the focus is, their window. */
  element: Element;
  /** The application before and after, where no later input has had a part in the difference. */
  effect?: { before: AppView; after: AppView; /** Nor any earlier input. */ isOwn: boolean };
  /** The application once it had taken the input, and perhaps more. */
  later?: AppView;
  /** The windows with no tree, as they looked before. */
  snapshots?: readonly Snapshot[];
  /** It only moves the focus or selects text, so it is kept only if what follows relies on that. */
  prepares?: 'focus' | 'selection';
  /** It only shows choices, and is no step of its own if choosing one does that too. */
  opens?: 'menu' | 'list' | 'context';
  /** It undoes the opening of whatever is open. */
  dismisses?: boolean;
  /** It is Enter in a browser's address bar. */
  navigates?: boolean;
  /** Why a replay may not do the same. */
  warning?: string;
}
