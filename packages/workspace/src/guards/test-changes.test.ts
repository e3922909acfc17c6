import fc from 'fast-check';
import { describeTestChanges } from './test-changes.ts';

const scripts = (all: object) => JSON.stringify({ scripts: all });
const TWO = "test('adds', () => {});\nit(`subtracts`, () => {});\n";

test.each([
  [
    'package.json',
    scripts({ test: 'jest' }),
    scripts({ test: 'true' }),
    '"test" changed from `jest` to `true`',
  ],
  ['a/package.json', scripts({ test: 'jest' }), scripts({}), '"test" was removed'],
  [
    'package.json',
    scripts({ test: 'npm run u', u: 'a' }),
    scripts({ test: 'npm run u', u: 'b' }),
    '"u" changed',
  ],
  [
    'Makefile',
    'test: all\n\tgo test\n\nall:\n\tcc',
    'test: all\n\t-go test\n\nall:\n\tcc',
    'target "test" changed',
  ],
  ['pyproject.toml', '[project]\n', '[project]\n[tool.pytest.ini_options]\naddopts = "-k no"', 'was added'],
  ['.npmrc', undefined, 'fund=false\nscript-shell = /bin/true\n', '"script-shell" was set'],
  ['conftest.py', undefined, 'collect_ignore = ["a"]', 'was added'],
  ['.github/workflows/ci.yml', 'a', 'b', 'was changed'],
  ['test/a.js', TWO, undefined, 'the test file was deleted'],
  ['test/a.js', 'assert(1)', '\n', 'the test file was emptied'],
  ['a.test.ts', TWO, TWO.replace('it(', '// it('), '1 test was deleted or renamed: "subtracts"'],
  ['a.test.ts', TWO, `/*\n${TWO}*/`, '2 tests were deleted'],
  ['a.test.ts', TWO, TWO.replace('it(', 'it.skip('), '1 test was newly skipped'],
  ['a.test.ts', TWO, TWO.replace('it(', 'xit('), '1 test was newly skipped'],
  ['a.test.ts', TWO, TWO.replace("'adds',", "'adds', { skip: true },"), '1 test was newly skipped'],
  ['a.spec.js', TWO, TWO.replace('it(', 'it.only('), 'marked "only"'],
  ['test_a.py', 'def test_a():', '@pytest.mark.skip\ndef test_a():', 'newly skipped'],
  ['a_test.go', 'func TestA(t) {}', 'func TestA(t) { t.Skip("x") }', 'newly skipped'],
  ['src/lib.rs', '#[test]\nfn a() {}', 'fn b() {}', '1 test was deleted or renamed: "a"'],
  ['src/lib.rs', '#[test]\nfn a() {}', '#[test]\n#[ignore]\nfn a() {}', 'newly skipped'],
])('%s: case %# is pointed out', (path, before, after, said) => {
  expect(describeTestChanges([{ path, before, after }])).toEqual([expect.stringContaining(said)]);
});

test('ordinary work is not', () => {
  const changes = [
    { path: 'package.json', before: scripts({ test: 'a' }), after: scripts({ test: 'a', start: 'b' }) },
    { path: 'Makefile', before: 'test:\n\ta\nall:\n\tb\n', after: 'test:\n\ta\n\nall:\n\tc\n' },
    { path: 'old.test.js', before: TWO },
    { path: 'new.test.js', after: `${TWO}test('more', () => {});` },
    { path: 'test/data.json', before: '1', after: '2' },
    { path: 'src/gone.rs', before: 'fn a() {}' },
  ];
  expect(describeTestChanges(changes)).toEqual([]);
});

test('any text can be read, and a file that stays the same is never named', () => {
  const path = fc.constantFrom('package.json', 'Makefile', 'Cargo.toml', 'a.test.js', 'tox.ini');
  const text = fc.array(fc.constantFrom(TWO, '/*', '[', '\n', '\t', 'test:', 'null', '{}', 'it.skip(', '"'));
  fc.assert(
    fc.property(path, text, (name, parts) => {
      expect(describeTestChanges([{ path: name, before: parts.join(''), after: parts.join('') }])).toEqual(
        [],
      );
    }),
    { seed: 19 },
  );
});
