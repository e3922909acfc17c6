// Our tables against declarations that were generated from Apple's SDK. Those give kinds, not widths.
import { packageRoot } from '@terminator-kit/core';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as types from './c-types.ts';
import * as enums from './enums.ts';
import * as libraries from './functions.ts';
import { METHODS } from './methods.ts';

const NAME = '@nativescript/macos-node-api';
const FOLDER = join(packageRoot(), 'node_modules/.cache/programs', NAME, 'node_modules', NAME, 'types');
const declared = readdirSync(FOLDER).map((file) => readFileSync(join(FOLDER, file), 'utf8'));
const allOf = (pattern: string) => declared.flatMap((text) => [...text.matchAll(new RegExp(pattern, 'gm'))]);

const STRUCTURES = new Map<unknown, string>([
  [types.range, 'CFRange'],
  [types.point, 'CGPoint'],
  [types.size, 'CGSize'],
  [types.rect, 'CGRect'],
]);
const KINDS = { void: 'void', bool: 'boolean', 'void *': 'pointer', str: 'pointer' };
const ourKinds = (signature) => signature.map((type) => STRUCTURES.get(type) ?? KINDS[type.spec] ?? 'number');

function kindOf(type: string) {
  if (/^(number$|interop\.Enum)/.test(type)) return 'number';
  return ['void', 'boolean', ...STRUCTURES.values()].includes(type) ? type : 'pointer';
}

function theirKinds(parameters: string, result: string) {
  const list = parameters
    .replace(/^this: This(, )?/, '')
    .replace(/\([^()]*\) => /g, '')
    .split(/(?:^|, )\w+: /)
    .slice(1);
  return [result, ...list].map(kindOf);
}

/** Clang's documentation specifies these two, and no header does. */
const UNDECLARED = ['objc_autoreleasePoolPush', 'objc_autoreleasePoolPop'];

test('each C function takes and gives the kinds that Apple declares', () => {
  const ours = Object.values(libraries).flatMap(Object.entries);
  const theirs = new Map(
    allOf(String.raw`^declare function (\w+)\((.*)\): (.*);`).map(([, name, ...rest]) => [
      name,
      theirKinds(...rest),
    ]),
  );
  const checked = ours.filter(([name]) => !UNDECLARED.includes(name));
  expect(checked.map(([name, signature]) => [name, ourKinds(signature)])).toEqual(
    checked.map(([name]) => [name, theirs.get(name)]),
  );
});

test.each(Object.entries(METHODS))('some class has %s, with those kinds', (selector, signature) => {
  const name = selector.replace(/:(.)?/g, (_, next = '') => next.toUpperCase());
  const methods = allOf(String.raw`^  (?:static )?${name}(?:<.*?>)?\((.*)\): (.*);`);
  const properties = allOf(String.raw`^  (?:static )?(?:readonly )?${name}(): (.*);`);
  const candidates = [...methods, ...properties].map(([, parameters, result]) =>
    theirKinds(parameters, result),
  );
  expect(candidates).toContainEqual(ourKinds(signature));
});

test.each(Object.entries(enums))('%s has the values that Apple gives it', (name, members) => {
  const [[, body]] = allOf(String.raw`^declare const ${name}: \{([^}]*)\}`);
  const theirs = [...body.matchAll(/(\w+): (-?\d+)/g)].map(([, member, value]) => [member, Number(value)]);
  expect(Object.fromEntries(theirs)).toMatchObject(members);
});
