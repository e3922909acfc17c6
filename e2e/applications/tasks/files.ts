import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { open, quietHome } from '../../desktop/testing/applications.ts';
import { eventually, temporaryFolder } from '../../support/index.ts';
import { pick, type Task, type Values } from './task.ts';

const PATIENT = { timeout_ms: 30_000 };
const FILES = ['april.txt', 'draft.txt', 'june.txt', 'notes.txt', 'report.txt'];

export function newFolder(): string {
  const folder = temporaryFolder();
  for (const name of ['Archive', 'Backup']) mkdirSync(join(folder, name));
  for (const name of FILES) writeFileSync(join(folder, name), name);
  return folder;
}

/** Each file's path, with the name that it began with. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => `${path} was ${readFileSync(join(folder, path), 'utf8')}`)
    .sort();
}

/** For a task that leaves these files changed, by their first name, and all others as they were. */
export function judgedByFiles(changes: (values: Values) => Record<string, string[]>) {
  const listed = (places: Record<string, string[]>) =>
    FILES.flatMap((name) => (places[name] ?? [name]).map((path) => `${path} was ${name}`)).sort();
  return {
    home: quietHome,
    judge: (values) => expect(filesIn(values.folder)).toEqual(listed(changes(values))),
    judgeUnfinished(values) {
      expect([...listed({}), ...listed(changes(values))]).toEqual(
        expect.arrayContaining(filesIn(values.folder)),
      );
      expect(filesIn(values.folder).length).toBeGreaterThanOrEqual(FILES.length);
    },
  };
}

/** Thunar renames a file, moves two and copies one. */
export const tidiedFolder: Task = {
  ...judgedByFiles(({ renamed, moved, copied }) => ({
    'draft.txt': [renamed],
    'april.txt': ['Archive/april.txt'],
    [moved]: [`Archive/${moved}`],
    [copied]: [copied, `Backup/${copied}`],
  })),
  smallest: [700, 450],
  prepare: (round) => ({
    folder: newFolder(),
    renamed: pick(round, 'final.txt', 'Zoë & co.txt', 'a first.txt'),
    moved: pick(round, 'june.txt', 'report.txt'),
    copied: pick(round, 'notes.txt', 'june.txt'),
  }),
  async perform(mcp, { folder, renamed, moved, copied }) {
    const holds = (name: string, ...files: string[]) =>
      eventually(() => files.every((file) => readdirSync(join(folder, name)).includes(file)));
    const app = await open(mcp, 'thunar', folder);

    // The icon view shows no items to the accessibility API.
    await app.call('click_element', 'ocr:draft', PATIENT);
    await app.call('press_key', undefined, { key: 'F2' });
    await app.call('type_into_element', 'role:dialog >> role:Edit', {
      text_to_type: `${renamed}{Enter}`,
      ...PATIENT,
    });
    await holds('.', renamed);

    await app.call('press_key', undefined, { key: 'Ctrl+2' });
    await app.call('set_selected', 'name:"april.txt"', { state: true, ...PATIENT });
    await app.call('set_selected', `name:"${moved}"`, { state: true, add_to_selection: true });
    await app.call('mouse_drag', `name:"${moved}"`, { to_selector: 'name:"Archive"' });
    await holds('Archive', 'april.txt', moved);
    await app.call('mouse_drag', `name:"${copied}"`, { to_selector: 'name:"Backup"', modifiers: ['Ctrl'] });
    await eventually(() => filesIn(folder).includes(`Backup/${copied} was ${copied}`));
  },
};
