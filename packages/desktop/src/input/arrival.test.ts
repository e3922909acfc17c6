import { parseKeys } from '@terminator-kit/accessibility';
import { at, got, scene } from '../testing/scene.ts';
import { pressKeys } from './keys.ts';

/** A form whose second field takes the focus once the first has been given `count` keys. */
function stolenAfter(count: number) {
  const stage = scene({ role: 'Edit', name: 'Title' }, { role: 'Edit', name: 'Search' });
  stage.app.onInput = () => {
    const keys = stage.app.received.filter(({ kind }) => kind === 'key');
    if (keys.length === count) stage.window.focus = stage.app.control('Search');
  };
  return { ...stage, press: (keys: string) => stage.run(pressKeys, at('name:Title'), parseKeys(keys), {}) };
}

test('keys that a thief takes from the last burst are not confirmed', async () => {
  const { press, app } = stolenAfter(2);
  expect(await press('{Ctrl}axyz')).toMatchObject({
    effect: 'unconfirmed',
    warnings: [expect.stringContaining('may have gone elsewhere')],
  });
  expect(got(app).slice(-3)).toEqual(['x Title', 'y Search', 'z Search']);
});

test('a field that hands the focus on once it is full has taken its keys', async () => {
  expect(await stolenAfter(4).press('{End}xyz')).toMatchObject({ effect: 'confirmed', warnings: [] });
});

test('a Tab is meant to move the focus', async () => {
  expect(await stolenAfter(-1).press('x{Tab}y')).toMatchObject({ effect: 'confirmed', warnings: [] });
});
