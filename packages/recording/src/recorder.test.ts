import { Progress, Scope } from '@terminator-kit/core';
import { desktopTools, MASK } from '@terminator-kit/desktop-tools';
import { recorded } from './recorder.ts';
import { recordingOf } from './recording.ts';

test('keys that may be a secret are noted as one, though the application can no longer name their field', async () => {
  const pressKey = desktopTools({}).find(({ name }) => name === 'press_key');
  const data = { effect: 'unconfirmed', key_pressed: MASK };
  const tool = recorded({ ...pressKey, run: async () => ({ data }) }, {});
  const connection = new Scope();
  const result = await Progress.run({}, (progress) =>
    tool.run({ selector: 'name:Code', key: '{Home}hunter2' }, { progress, connection, run: new Scope() }),
  );
  expect(result.data).toBe(data);
  expect(recordingOf(connection).actions.map(({ args }) => args.key)).toEqual(['<secret secret_keys>']);
});
