import { addControl, removeControl, table } from '@terminator-kit/driver-memory';
import { at, PATIENT_MS, scene } from '../testing/scene.ts';
import { listApplications } from './applications.ts';
import { locate, locateAll } from './locate.ts';
import { conditionObjection } from './objections.ts';
import { targetOf } from './target.ts';

const save = { role: 'Button', name: 'Save' } as const;

describe('finding', () => {
  test('prefers what shows, then a whole name, and counts every match', async () => {
    const { run, app } = scene(
      { ...save, visible: false },
      { ...save, name: 'Save As' },
      { ...save, automationId: 'it' },
    );
    const found = await run(locate, at('name:Save'), {});
    expect([found.node.ref, found.matchCount]).toEqual([app.windows[0].root.children[2].ref, 3]);
    expect((await run(locate, at('nativeid:it'), {})).node.ref).toBe(found.node.ref);
  });

  test('takes the application in front, unless another is named or preferred', async () => {
    const { run, app, other } = scene(save);
    other('mail', save);
    const owner = async (target) => (await run(locate, target, {})).app.owner.processName;
    expect(await owner(at('name:Save'))).toBe('mail');
    expect(await owner(at('process:shop >> name:Save'))).toBe('shop');
    expect(await owner({ ...at('name:Save'), preferredPids: [app.owner.pid] })).toBe('shop');
    expect((await run(locateAll, at('name:Save'))).elements).toHaveLength(2);
  });

  test('will not choose between background applications for input', async () => {
    const { run, other } = scene(save);
    other('mail', save);
    other('clock');
    await expect(run(locate, at('name:Save'), { forInput: true })).rejects.toMatchObject({
      code: 'AmbiguousTarget',
    });
  });

  test('turns to a fallback, and says which selector matched', async () => {
    const { run } = scene(save);
    expect((await run(locate, { ...at('name:Keep'), fallbacks: ['name:Save'] }, {})).selector).toBe(
      'name:Save',
    );
  });

  test('suggests what is nearest to a miss', async () => {
    const { run } = scene({ role: 'Edit', name: 'Title' }, save);
    const error = await run(locate, at('role:Button && name:Sabe'), {}).catch((thrown) => thrown);
    expect(error.code).toBe('ElementNotFound');
    expect(error.data.suggestions[0].selector).toBe('process:shop >> role:Button && name:"Save"');
  });

  test('tells an absent application from one that shows no tree', async () => {
    const { run, app } = scene(save);
    app.accessible = false;
    await expect(run(locate, at('process:mail >> name:Save'), {})).rejects.toMatchObject({
      code: 'WindowNotFound',
    });
    await expect(run(locate, at('process:shop >> name:Save'), {})).rejects.toMatchObject({
      code: 'UnsupportedOperation',
    });
  });

  test('reaches the rows of a table that are out of sight, by name and by address', async () => {
    const { run } = scene(
      table(
        'Orders',
        ['Id'],
        Array.from({ length: 300 }, (_, row) => [`Order ${(row * 7) % 300}`]),
      ),
    );
    expect((await run(locate, at('name:"Order 293"', PATIENT_MS), {})).node.cell).toEqual({
      row: 299,
      column: 0,
    });
    expect((await run(locate, at('cell:A101'), {})).node.name).toBe('Order 100');
  });

  test('says that an element which was found before has gone', async () => {
    const { run, app } = scene(save);
    const found = await run(locate, at('name:Save'), {});
    removeControl(app.control('Save'));
    await expect(run(locate, targetOf(found, 0), {})).rejects.toMatchObject({ code: 'ElementDetached' });
  });
});

describe('waiting', () => {
  test('ends when the element comes, though nothing announces it', async () => {
    const { run, window } = scene();
    setTimeout(() => addControl(window.root, save), 30);
    expect((await run(locate, at('name:Save', PATIENT_MS), {})).node.name).toBe('Save');
  });

  test('goes on until a condition holds, and names it if it never does', async () => {
    const { run, app } = scene({ ...save, enabled: false });
    const enabled = { check: (element) => conditionObjection(element, 'enabled') };
    await expect(run(locate, at('name:Save', 20), enabled)).rejects.toThrow(
      'Button "Save" is not enabled (waited 20 ms)',
    );
    app.after(30, () => (app.control('Save').enabled = true));
    expect((await run(locate, at('name:Save', PATIENT_MS), enabled)).node.enabled).toBe(true);
  });

  test('outlasts a stall', async () => {
    const { run, app } = scene(save);
    app.stall(60);
    expect((await run(locate, at('name:Save', PATIENT_MS), {})).node.name).toBe('Save');
  });

  test('ends at once when the one process that could match exits', async () => {
    const { run, app } = scene();
    app.after(30, () => app.exit());
    const target = { ...at('name:Save', PATIENT_MS), pid: app.owner.pid };
    await expect(run(locate, target, {})).rejects.toThrow('shop (pid 1000) has exited');
  });

  test('lets no other application stand in for a frozen one in front, except to be read', async () => {
    const { run, other } = scene(save);
    other('mail', save).freeze();
    await expect(run(locate, at('name:Save'), { forInput: true })).rejects.toMatchObject({
      code: 'ApplicationNotResponding',
    });
    expect((await run(locate, at('name:Save'), {})).warnings).toEqual([
      'mail (pid 1001) is not responding, and was not searched.',
    ]);
    expect((await run(listApplications)).map(({ state }) => state)).toEqual(['not_responding', 'ready']);
  });
});
