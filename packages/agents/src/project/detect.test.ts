import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { detectProject } from './detect.ts';

function detect(files: Record<string, string>) {
  const folder = mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'project'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return detectProject(folder, { HOME: folder });
}

const manifest = (scripts: object) => JSON.stringify({ scripts });
const scripts = manifest({ test: 'vitest', lint: 'eslint .' });

test.each([
  [
    { 'package.json': `\uFEFF${scripts}\r\n`, 'package-lock.json': '' },
    ['npm ci', 'npm test', 'npm run lint'],
  ],
  [
    { 'package.json': scripts, 'pnpm-lock.yaml': '' },
    ['pnpm install --frozen-lockfile', 'pnpm test', 'pnpm run lint'],
  ],
  [{ 'uv.lock': '[[package]]\r\nname = "ruff"\r\n' }, ['uv sync', 'uv run pytest', 'uv run ruff check']],
  [{ 'go.mod': '' }, ['go mod download', 'go test ./...', 'go vet ./...']],
  [{ 'Cargo.toml': '', 'package.json': '{' }, ['cargo fetch', 'cargo test', undefined]],
  [{ Makefile: 'test := no\r\ncheck lint: all\r\n' }, [undefined, 'make check', 'make lint']],
  [{ Makefile: 'all:\n' }, [undefined, undefined, undefined]],
  [
    { 'package.json': manifest({ test: 'echo "Error: no test specified" && exit 1' }) },
    ['npm install --no-package-lock', undefined, undefined],
  ],
])('%j', (files, expected) => {
  const { install, test, lint } = detect(files);
  expect([install, test, lint]).toEqual(expected);
});

test('what checks the work is allowed, and what ships it is not', () => {
  const { commands } = detect({
    'package.json': manifest({ 'test:unit': 'vitest', deploy: 'x', 'build:deploy': 'x', 'build:a b)': 'x' }),
    Makefile: 'test:\ninstall:\nrelease:\n',
  });
  expect(commands).toEqual([
    'npm install',
    'npm ci',
    'npm test',
    'npm run test:unit',
    'npx vitest',
    'node --test',
    'make test',
  ]);
});
