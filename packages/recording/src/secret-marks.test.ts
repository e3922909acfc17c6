import { Secrets } from '@terminator-kit/core';
import { Recording } from './recording.ts';
import { secretMarker } from './secret-marks.ts';

test('a secret is recorded by its name, and what was made from it as a secret of its own', () => {
  const secrets = new Secrets();
  secrets.add('correct horse/42', 'pw');
  const typed = ['is correct horse/42', '?p=correct%20horse%2F42', 'correct hors', 'plain'];
  expect(secretMarker(secrets, new Recording())(typed)).toEqual([
    'is <secret pw>',
    '?p=<secret pw_derived>',
    '<secret pw_derived_2>',
    'plain',
  ]);
});
