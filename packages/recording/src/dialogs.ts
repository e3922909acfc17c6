import { flatten, type UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { type AppView, type Desktop, openDialogs } from '@terminator-kit/desktop';
import { quoteIfNeeded, quoteName } from '@terminator-kit/selector';
import { isStable, readIds } from './ids.ts';

const FIELDS = ['Edit', 'ComboBox', 'Spinner', 'RadioButton', 'List', 'Table', 'Tree', 'Tab'];
const FIELDS_ASKED = 12;
const SHORTEST_PHRASE = 4;
const LONGEST_PHRASE = 60;
/** What is quoted, counted or a file's name differs from run to run. */
const CHANGING = /["“„«][^"“”»]*["“”»]|(?<!\p{L})['‘][^'’]*['’]|\S*(?:\d|[./\\]\S)\S*| [-–—] /gu;

/** A dialog that was met. */
export interface Dialog {
  ref: UiNode['ref'];
  /** Matches it in a later run, if it can in another language too. */
  selector: string;
  /** The same, or its title alone where that is plain and nothing more lasting is known. */
  check: string;
}

export function dialogsOf(desktop: Desktop, app: AppView, progress: Progress): Promise<Dialog[]> {
  return Promise.all(
    openDialogs(app).map(async (node) => {
      const selector = await dialogSelector(desktop, node, app, progress);
      const title = `name:${quoteName(node.name)}`;
      const isPlain = selector.startsWith(`role:dialog && ${title}`);
      return { ref: node.ref, selector, check: isPlain ? `role:Window && ${title}` : selector };
    }),
  );
}

export async function dialogSelector(
  desktop: Desktop,
  dialog: UiNode,
  app: AppView,
  progress: Progress,
): Promise<string> {
  const shown = flatten(dialog).filter(({ visible, drawn }) => visible && !drawn);
  const fields = shown.filter((node) => FIELDS.includes(node.role));
  const title = lastingName(dialog.name);
  const role = `role:${dialog.dialog ? 'dialog' : dialog.role}`;
  // Toolkits give all their messages the same title and ids, so only the words tell them apart.
  if (fields.length === 0) {
    const message = shown.flatMap(
      (node) => (node.role === 'Text' && node.name !== dialog.name && lastingPhrase(node.name)) || [],
    )[0];
    return [role, title, message && `has:name:${message}`].filter(Boolean).join(' && ');
  }
  // Lists and tabs have the same ids in many dialogs.
  const asked = fields
    .filter((node) => FIELDS.indexOf(node.role) < FIELDS.indexOf('List'))
    .slice(0, FIELDS_ASKED);
  const ids = await readIds(desktop, asked, progress);
  const id = ids.find((one, at) => one && isStable(one, { node: asked[at] as UiNode, app }));
  const byId = id && `has:nativeid:${quoteIfNeeded(id)}`;
  if (title && byId) return `${role} && (${title} || ${byId})`;
  return `${role} && ${title ?? byId ?? `has:role:${fields[0]?.role}`}`;
}

function lastingName(name: string): string | undefined {
  if (name && name.search(CHANGING) < 0) return `name:${quoteName(name)}`;
  const phrase = lastingPhrase(name);
  return phrase && `name:${phrase}`;
}

/** The longest run of plain words, which needs no quotes. */
function lastingPhrase(text: string): string | undefined {
  const runs = text.replace(CHANGING, '\n').match(/[\p{L}\p{M}]+(?:[ '’-][\p{L}\p{M}]+){0,7}/gu) ?? [];
  const [longest = ''] = runs
    .filter(({ length }) => length <= LONGEST_PHRASE)
    .sort((a, b) => b.length - a.length);
  return longest.length >= SHORTEST_PHRASE ? longest : undefined;
}
