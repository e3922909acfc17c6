import { containsPoint, type Owner, type Point, type Rect } from '@terminator-kit/accessibility';
import {
  addControl,
  type Control,
  type ControlSpec,
  isDrawn,
  isEnabled,
  lineageOf,
  subtreeOf,
} from './control.ts';
import { layOut, type Placement } from './layout.ts';

export const SCREEN: Rect = { x: 0, y: 0, width: 1280, height: 800 };

const USUAL_PLACE: Rect = { x: 100, y: 100, width: 400, height: 600 };
const DIALOG_PLACE: Rect = { x: 600, y: 200, width: 300, height: 200 };

export interface WindowSpec {
  title: string;
  controls?: readonly ControlSpec[];
  bounds?: Rect;
  /** Makes it a modal dialog of that window. */
  modalFor?: MemoryWindow;
  /** Runs in place of closing, when the window manager asks for that. */
  onCloseRequest?(window: MemoryWindow): void;
}

let opened = 0;

export class MemoryWindow {
  readonly handle = ++opened;
  readonly owner: Owner;
  readonly spec: WindowSpec;
  readonly root: Control;
  /** Where it is while it is not maximized. */
  place: Rect;
  minimized = false;
  maximized = false;
  /** How much input its application had taken when it opened. */
  readonly openedAfter: number;
  /** What the button went down on, until it comes up. */
  armed: Control | undefined;
  #focus: Control | undefined;

  constructor(owner: Owner, spec: WindowSpec, openedAfter: number) {
    this.openedAfter = openedAfter;
    this.owner = owner;
    this.spec = spec;
    this.place = spec.bounds ?? (spec.modalFor ? DIALOG_PLACE : USUAL_PLACE);
    this.root = addControl(undefined, { role: 'Window', name: spec.title, children: spec.controls });
    this.#focus = this.tabStops[0];
  }

  get bounds(): Rect {
    return this.maximized ? SCREEN : this.place;
  }

  get controls(): Control[] {
    return subtreeOf(this.root);
  }

  get tabStops(): Control[] {
    return this.controls.filter((control) => control.focusable && isEnabled(control) && isDrawn(control));
  }

  /** The control that takes this window's keys. One that has been removed has lost the focus. */
  get focus(): Control | undefined {
    return this.#focus && lineageOf(this.#focus).includes(this.root) ? this.#focus : undefined;
  }

  set focus(control: Control | undefined) {
    const left = this.#focus;
    this.#focus = control;
    if (left !== control) left?.onBlur?.(left);
  }

  layOut(): Map<Control, Placement> {
    return layOut(this.root, this.bounds);
  }

  /** What is painted last at a point. */
  controlAt(point: Point): Control | undefined {
    return [...this.layOut()].findLast(([, { inSight }]) => inSight && containsPoint(inSight, point))?.[0];
  }
}
