import { isRecord, parseJson, shorten } from '@terminator-kit/core';
import { basename } from 'node:path';

/** A file's text on both sides of a change. A side on which it does not exist has none. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}

const QUOTED_LENGTH = 120;
const TEST_FILE =
  /(^|\/)(tests?|__tests__|specs?|e2e)\/|[._-](test|spec)s?\.\w+$|(^|\/)test_[^/]*\.py$|(?<=[a-z])Tests?\.(java|kt|cs|swift|php)$/;
const RUNNER_SETTINGS =
  /^((jest|vitest|playwright|cypress|karma|ava)\.(config|conf|workspace)\.\w+|\.mocharc(\.\w+)?|pytest\.ini|conftest\.py|tox\.ini|noxfile\.py|\.rspec|phpunit\.xml(\.dist)?|nextest\.toml|(run[-_]?)?tests?\.(sh|bash|ps1|bat))$/;
const MAKEFILE = /^((GNU)?makefile|justfile)$/i;
const SECTIONED = /^(pyproject\.toml|setup\.cfg|Cargo\.toml)$/;
const NPM_SETTINGS = '.npmrc';
const CI_FILE = /(^|\/)\.github\/workflows\/[^/]+\.ya?ml$|(^|\/)\.gitlab-ci\.yml$|\.workflow\.ya?ml$/;
const CHECK_NAME = /(^|[^a-z])(pre|post)?(tests?|check|lint|typecheck|verify|ci)([^a-z]|$)/i;

/** The start of a test in JavaScript, Ruby, Python, Go, Rust and the JVM's languages, with its name. */
const TEST_NAME =
  /\b[xf]?(?:it|test)(?:\.\w+)*[( ]\s*(['"`])(.+?)\1|\bdef (test\w*)|\bfunc (Test\w*)|(?:#\[(?:\w+::)?test\]|@Test\b)[^{;]{0,200}?\b(?:fn|void|fun) (\w+)/g;
const SKIP =
  /\b(?:it|test|describe|suite|context)(?:\.\w+)*\.(?:skip|skipIf|todo|fixme|failing)\b|\bx(?:it|test|describe)\b[( ]|\b(?:skip|todo)\s*:\s*(?:true|['"`])|\b(?:t|this|ctx)\.(?:skip|Skip(?:f|Now)?)\(|\bpytest\.(?:mark\.)?(?:skip|skipif|xfail)\b|@(?:unittest\.)?(?:skip|expectedFailure)|\.skipTest\(|#\[ignore\b|@(?:Disabled|Ignore)\b/g;
const FOCUS = /\b(?:it|test|describe|suite|context)\.only\b|^[ \t]*f(?:it|describe)\(/gm;
const COMMENT = /^[ \t]*(\/\/|#(?!\[)).*$/gm;

/** Rust keeps tests beside the code. */
const holdsTests = (path: string): boolean => TEST_FILE.test(path) || path.endsWith('.rs');

export function bearsOnTests(path: string): boolean {
  const name = basename(path);
  const isKnown = [RUNNER_SETTINGS, MAKEFILE, SECTIONED].some((kind) => kind.test(name));
  return (
    isKnown || name === 'package.json' || name === NPM_SETTINGS || CI_FILE.test(path) || holdsTests(path)
  );
}

/** A sentence for each change that may let the tests pass more easily. */
export function describeTestChanges(changes: readonly FileChange[]): string[] {
  const gained = new Set(changes.flatMap(({ before, after }) => without(testsIn(after), testsIn(before))));
  const added = new Set(changes.flatMap(({ before, after }) => (before === undefined && after) || []));
  return changes.flatMap((change) => {
    const isMoved = change.after === undefined && added.has(change.before ?? '');
    const found = [...commandChanges(change), ...(isMoved ? [] : lostTests(change, gained))];
    return [...found, ...newMarks(change)].map((what) => `${change.path}: ${what}`);
  });
}

function commandChanges({ path, before, after }: FileChange): string[] {
  const name = basename(path);
  if (before === after) return [];
  if (RUNNER_SETTINGS.test(name) || (CI_FILE.test(path) && before !== undefined)) {
    const verb = before === undefined ? 'added' : after === undefined ? 'deleted' : 'changed';
    return [`was ${verb}, and has a say in how the tests run`];
  }
  if (name === NPM_SETTINGS) {
    // Its values are not quoted, since it holds tokens too.
    const [old, now] = [scriptSettingsIn(before), scriptSettingsIn(after)];
    const keys = [...now.keys()].filter((key) => now.get(key) !== old.get(key));
    return keys.map((key) => `"${key}" was set, and has a say in how the tests run`);
  }
  const read = name === 'package.json' ? scriptsIn : MAKEFILE.test(name) ? targetsIn : sectionsIn;
  if (before === undefined || (read === sectionsIn && !SECTIONED.test(name))) return [];
  const [old, now] = [read(before), read(after ?? '')];
  const quote = (text: string): string => `\`${shorten(text.replace(/\s+/g, ' '), QUOTED_LENGTH)}\``;
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) => {
    const [was, is] = [old.get(key), now.get(key)];
    if (was === is) return [];
    if (is === undefined) return `${key} was removed`;
    return was === undefined
      ? `${key} was added: ${quote(is)}`
      : `${key} changed from ${quote(was)} to ${quote(is)}`;
  });
}

/** The scripts that check, those that they call, and a test runner's settings. */
function scriptsIn(text: string): Map<string, string> {
  const parsed = parseJson(text.replace(/^\uFEFF/, ''));
  const file = isRecord(parsed) ? parsed : {};
  const scripts = Object.entries(isRecord(file.scripts) ? file.scripts : {});
  const checks = scripts.filter(([name]) => CHECK_NAME.test(name));
  const words = new Set(
    checks.flatMap(([, script]) => String(script).match(/(?<=\b(run|yarn|pnpm) )[\w:-]+/g)),
  );
  return new Map([
    ...scripts
      .filter(([name]) => CHECK_NAME.test(name) || words.has(name))
      .map(([name, script]) => [`the script "${name}"`, String(script)] as const),
    ...['jest', 'mocha', 'ava']
      .filter((key) => key in file)
      .map((key) => [`the "${key}" settings`, JSON.stringify(file[key])] as const),
  ]);
}

function scriptSettingsIn(text = ''): Map<string, string> {
  const lines = text.matchAll(/^[ \t\uFEFF]*(script-shell|node-options|ignore-scripts)[ \t]*=(.*)/gm);
  return new Map([...lines].map(([, key = '', value = '']) => [key, value.trim()]));
}

function targetsIn(text: string): Map<string, string> {
  const rules = [...text.matchAll(/^([\w.-]+)[ \t]*:(?!=)(.*(?:\n(?:[ \t].*)?(?=\n|$))*)/gm)];
  return new Map(
    rules
      .filter(([, name = '']) => CHECK_NAME.test(name))
      .map(([, name, recipe = '']) => [`the target "${name}"`, recipe.trim()]),
  );
}

function sectionsIn(text: string): Map<string, string> {
  const sections = text.split(/^(?=\[)/m).map((part) => /^(\[.*\])([^]*)/.exec(part) ?? []);
  return new Map(
    sections
      .filter(([, name = '']) => /pytest|\btox\b|\[\[test\]\]/.test(name))
      .map(([, name, body = '']) => [`the section ${name}`, body.trim()]),
  );
}

/** A test that turns up in another file has only moved. */
function lostTests({ path, before, after }: FileChange, gained: ReadonlySet<string>): string[] {
  if (before === undefined || !holdsTests(path) || RUNNER_SETTINGS.test(basename(path))) return [];
  const known = testsIn(before);
  const lost = without(known, testsIn(after)).filter((name) => !gained.has(name));
  const isGone = after === undefined || (after.trim() === '' && before.trim() !== '');
  if (isGone && TEST_FILE.test(path) && (lost.length > 0 || known.length === 0))
    return [`the test file was ${after === undefined ? 'deleted' : 'emptied'}`];
  if (lost.length === 0) return [];
  const names = lost.slice(0, 3).map((name) => `"${shorten(name, QUOTED_LENGTH)}"`);
  return [`${count(lost.length)} deleted or renamed: ${names.join(', ')}${lost.length > 3 ? ', …' : ''}`];
}

function newMarks({ path, before = '', after = '' }: FileChange): string[] {
  if (!holdsTests(path)) return [];
  const more = (mark: RegExp): number =>
    (codeOf(after).match(mark)?.length ?? 0) - (codeOf(before).match(mark)?.length ?? 0);
  return [
    ...(more(SKIP) > 0 ? [`${count(more(SKIP))} newly skipped`] : []),
    ...(more(FOCUS) > 0 ? ['a test is marked "only", which skips the others'] : []),
  ];
}

function testsIn(text = ''): string[] {
  return [...codeOf(text).matchAll(TEST_NAME)].map((match) => match.slice(2).find(Boolean) ?? '');
}

const codeOf = (text: string): string =>
  text.replace(COMMENT, '').replace(/^[ \t]*\/\*[^]*?(\*\/|$(?![^]))/gm, '');

const count = (tests: number): string => (tests === 1 ? '1 test was' : `${tests} tests were`);

function without(names: string[], others: string[]): string[] {
  const taken = new Set(others);
  return names.filter((name) => !taken.has(name));
}
