import { containsPoint, flatten, plainKey, type Role, sameRect } from '@terminator-kit/accessibility';
import { type Element, isInPage, isInPopup, optionsIn } from '@terminator-kit/desktop';
import {
  afterwards,
  closest,
  differ,
  effectOf,
  focusIn,
  isField,
  isSecret,
  newSetting,
  newState,
  newText,
  windowOf,
} from './controls.ts';
import { type Click, type Gesture, isFresh } from './gestures.ts';
import { type Hit, hitIn, isControl } from './hit.ts';
import type { Outcome } from './outcomes.ts';

/** Two quick clicks on one of these are two clicks. */
const PRESSED: readonly Role[] = [
  'Button',
  'SplitButton',
  'CheckBox',
  'RadioButton',
  'MenuItem',
  'Hyperlink',
];
const INERT: readonly Role[] = ['Text', 'Separator', 'StatusBar', 'TitleBar', 'Window', 'Document'];
const UNSEEN = 'It came before what it hit had been read, so it goes by its place in the window.';
const HASTY = 'It came before the window had been read again, so check what it names.';

/** What lay under the press. A later reading decides only where the one before it was plainly out of date. */
export function targetOf(gesture: Gesture): Hit | undefined {
  const { before, early, own, start } = gesture;
  const focused = focusIn(own ?? early, gesture)?.node;
  const [then, soon] = [before, early].map((reading) => hitIn(reading, gesture, focused));
  if (!then || !soon || !isControl(soon.node) || soon.node.ref === then.node.ref) return then ?? soon;
  const wasUnderWay = (early?.from ?? start) < start;
  const tookFocus = soon.node.ref === focused?.ref;
  // What a click on a control brings up may lie under the pointer and take the focus too.
  const missed = isControl(then.node)
    ? tookFocus && wasUnderWay && !isFresh(gesture)
    : tookFocus || wasUnderWay;
  return missed && !isInPopup(soon) ? soon : then;
}

export function judgeClick(gesture: Gesture<Click>): Outcome[] {
  const { deed, before, own, after, window, previous } = gesture;
  if (deed.held) return [];
  const hit = targetOf(gesture);
  if (!hit) return unseenClick(gesture);
  if (
    gesture.popupShows &&
    !window.popup &&
    hit.node.role !== 'MenuItem' &&
    before?.app.nodes.some((node) => isOpenItem(before.app.element(node)))
  )
    return [
      {
        kind: 'keys',
        element: wholeWindow(hit),
        strokes: [plainKey('Escape')],
        dismisses: true,
      },
    ];
  if (!containsPoint(window.bounds, gesture.at) || closest(hit, ({ role }) => role === 'TitleBar'))
    return onFrame(gesture, hit);
  const took = !own || focusIn(own, gesture)?.node.ref === hit.node.ref || differ(before?.app, own.app);
  if (hit.grazes && !took) return [];
  const outcomes = deed.draggedTo ? judgeDrag(gesture, hit) : judgeHit(gesture, hit);
  const doubtful =
    !isFresh(gesture) &&
    !window.popup &&
    previous?.deed.kind !== 'typing' &&
    hitIn(after, gesture)?.node.ref !== hit.node.ref;
  return doubtful && deed.count === 1
    ? outcomes.map((outcome) => ({ warning: HASTY, ...outcome }))
    : outcomes;
}

/** While one of these shows, a click elsewhere only closes its menu. */
function isOpenItem(element: Element): boolean {
  const { role, visible, bounds } = element.node;
  return role === 'MenuItem' && visible && bounds !== undefined && isInPopup(element) && !isInPage(element);
}

function wholeWindow({ app, window }: Element): Element {
  return app.element(window.node);
}

function clickOn({ deed }: Gesture<Click>, hit: Hit): Outcome {
  const double = deed.count === 2 && deed.button === 'left' && !PRESSED.includes(hit.node.role);
  return { kind: 'click', element: hit, at: hit.at, button: deed.button, modifiers: deed.modifiers, double };
}

function unseenClick(gesture: Gesture<Click>): Outcome[] {
  const { before, early, after } = gesture;
  const app = (before ?? early ?? after)?.app;
  if (!app) return [];
  const chosen = app.nodes
    .filter(({ role, visible }) => visible && role === 'ComboBox')
    .flatMap((node) => newSetting(gesture, app.element(node)) ?? []);
  if (chosen.length === 1) return chosen;
  const window = windowOf(gesture);
  return window ? [{ ...clickOn(gesture, { ...window, at: gesture.at }), warning: UNSEEN }] : [];
}

/** Moving, sizing and raising a window are no steps. */
function onFrame({ after, own, window, deed }: Gesture<Click>, hit: Hit): Outcome[] {
  const windows = (own ?? after)?.app.windows;
  const closed = windows?.every(({ native }) => native?.handle !== window.handle);
  return closed && !deed.draggedTo ? [{ kind: 'close', element: wholeWindow(hit) }] : [];
}

function judgeHit(gesture: Gesture<Click>, hit: Hit): Outcome[] {
  const { deed, before, own, window } = gesture;
  const click: Outcome = { ...clickOn(gesture, hit), effect: effectOf(gesture) };
  if (closest(hit, ({ role }) => role === 'ScrollBar') || !hit.node.enabled) return [];
  if (deed.button === 'right') return [{ ...click, opens: 'context' }];
  if (isField(hit)) return inField(gesture, hit, click);
  if (deed.button !== 'left' || deed.modifiers.length > 0) return [click];

  const dropDown = closest(hit, ({ role }) => role === 'ComboBox');
  const option = dropDown && optionsIn(dropDown.node).find(({ node }) => flatten(node).includes(hit.node));
  if (dropDown && option && (window.popup || (dropDown.node.expanded && isInPopup(hit))))
    return [{ kind: 'option', element: dropDown, value: option.name }];
  if (dropDown && !window.popup) return [{ ...click, element: dropDown, opens: 'list' }];
  const set = newSetting(gesture, hit) ?? newState(gesture, hit);
  if (set) return [set];
  if (hit.node.role === 'MenuItem') return [inMenu(hit, click)];
  const suggested =
    window.popup && gesture.previous?.deed.kind === 'typing' && newText(gesture, focusIn(before, gesture));
  if (suggested) return [suggested];
  if (isControl(hit.node)) return [click];
  return besideControls(gesture, hit, click, own ? differ(before?.app, own.app) : true);
}

function inField(gesture: Gesture<Click>, hit: Hit, click: Outcome): Outcome[] {
  const { deed, before, own, next } = gesture;
  if (deed.button === 'middle' && isSecret(hit.node)) return [{ kind: 'secret', element: hit }];
  // Whatever is typed next changes the text too.
  const alone = { ...gesture, after: next?.deed ? undefined : gesture.after };
  const filled = hit.node.role === 'Spinner' ? newSetting(alone, hit) : newText(alone, hit);
  if (filled) return [filled];
  if (deed.count > 1 || deed.modifiers.length > 0) return [{ ...click, prepares: 'selection' }];
  const shows = own?.app.nodes.some(
    (node) =>
      node.visible && isControl(node) && node.role !== 'ScrollBar' && !before?.app.byRef(node.ref)?.visible,
  );
  if (shows && isFresh(gesture)) return [{ ...click, opens: 'list' }];
  return hit.node.focused && isFresh(gesture) ? [] : [{ ...click, effect: undefined, prepares: 'focus' }];
}

function inMenu(hit: Hit, click: Outcome): Outcome {
  const { node, app } = hit;
  const above = app.ancestorsOf(node);
  const inBar = above.some(({ role }) => role === 'MenuBar');
  const items = above.filter(({ role }) => role === 'MenuItem');
  const hasSubmenu = node.unread || flatten(node).some((one) => one !== node && one.role === 'MenuItem');
  if (hasSubmenu || (inBar && items.length === 0)) return { ...click, opens: 'menu' };
  const path = [...items.reverse(), node].map(({ name }) => name);
  if (path.length === 1 || path.some((name) => !name || name.includes('>'))) return click;
  return { kind: 'menu', element: hit, path, fromBar: inBar, effect: click.effect };
}

/** A label may work its check box, and a canvas shows nothing of what a click did. */
function besideControls(gesture: Gesture<Click>, hit: Hit, click: Outcome, changed: boolean): Outcome[] {
  const { node, app, window } = hit;
  const switched = flatten(window.node)
    .filter(({ name, toggled }) => toggled !== undefined && name !== '' && name === node.name)
    .flatMap((box) => newState(gesture, app.element(box)) ?? []);
  if (switched.length === 1) return switched;
  const isCanvas = node.drawn !== undefined || (node.children.length === 0 && !INERT.includes(node.role));
  const invites = node.focusable && !INERT.includes(node.role);
  return changed || isCanvas || invites ? [click] : [{ ...click, effect: undefined, prepares: 'focus' }];
}

function judgeDrag(gesture: Gesture<Click>, hit: Hit): Outcome[] {
  const { deed, before, own, after, early } = gesture;
  if (!deed.draggedTo || closest(hit, ({ role }) => role === 'ScrollBar')) return [];
  const now = (own ?? after)?.app.windows.find(({ native }) => native?.handle === gesture.window.handle);
  if (now?.native && !sameRect(now.native.bounds, gesture.window.bounds)) return [];
  const setting = closest(hit, ({ role }) => role === 'Slider' || role === 'ComboBox');
  if (setting) return [newSetting(gesture, setting) ?? []].flat();
  const { at, window } = deed.draggedTo;
  const item = window.popup ? hitIn(gesture.held ?? early, deed.draggedTo) : undefined;
  // Any other popup under the pointer is the picture of what is being dragged.
  const to =
    item?.node.role === 'MenuItem'
      ? item
      : hitIn(before, { at, window: window.popup ? gesture.window : window });
  // A menu may be pressed open and its item chosen by letting go.
  if (to?.node.role === 'MenuItem' && window.popup)
    return hit.node.role === 'MenuItem'
      ? judgeHit(gesture, to)
      : [...judgeHit(gesture, hit), ...judgeHit({ ...gesture, deed: { ...deed, button: 'left' } }, to)];
  if (to?.node === hit.node && isControl(hit.node) && !isField(hit)) return judgeHit(gesture, hit);
  // A press that slides off a button does nothing.
  if (PRESSED.includes(hit.node.role) && own && !differ(before?.app, own.app)) return [];
  const end = to ?? { ...wholeWindow(hit), at };
  const selects = isField(hit) && afterwards(gesture, hit.node)?.value === hit.node.value;
  return [
    {
      kind: 'drag',
      element: hit,
      at: hit.at,
      to: end,
      toPoint: end.at,
      modifiers: deed.modifiers,
      ...(selects ? { prepares: 'selection' } : { effect: effectOf(gesture) }),
    },
  ];
}
