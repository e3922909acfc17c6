import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { java } from './java.ts';
import { understandNode } from './node.ts';
import { semverOfSpecifier } from './python.ts';
import { condaRange } from './tool-cache.ts';

test.each([
  ['lts/*', '2025-06-01', '22'],
  ['lts/*', '2025-11-05', '24'],
  ['lts/*', '2027-12-01', '27'],
  ['lts/-1', '2026-12-31', '24'],
  ['LTS/Iron', '2026-12-31', '20'],
  ['lts/cheese', '2026-12-31', undefined],
])('%s on %s is Node %s', (text, day, range) => {
  expect(understandNode(text, new Date(day))?.range).toBe(range);
});

test.each([
  ['>=3.9,<3.12', '3.11.4', '3.12.0'],
  ['~=3.10', '3.13.0', '3.9.9'],
  ['~=3.10.2', '3.10.9', '3.11.0'],
  ['==3.11.*', '3.11.7', '3.12.0'],
  ['3.10', '3.10.1', '3.1.0'],
])('Python %s takes %s and not %s', (text, fitting, other) => {
  expect([fitting, other].map((version) => satisfies(version, semverOfSpecifier(text)))).toEqual([
    true,
    false,
  ]);
});

test.each([
  ['1.8', '8'],
  ['temurin-17.0.9+9', '17.0.9'],
  ['11', '11'],
])('Java %s is %s', (text, range) => {
  expect(java.understand?.(text)).toEqual({ range });
});

test.each([
  ['20.x', '>=20.0.0,<21.0.0a0'],
  ['v18.20.4 || >=22', '==18.20.4|>=22.0.0'],
  ['*', ''],
])('the range %s is %s to conda', (range, spelling) => {
  expect(condaRange(validRange(range)!)).toBe(spelling);
});
