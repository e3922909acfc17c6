import { isRecord } from '@terminator-kit/core';
import { join } from 'node:path';

export interface Project {
  /** Gives a fresh worktree its dependencies. */
  install?: string;
  test?: string;
  lint?: string;
  /** The starts of the commands that install, build, test and lint. */
  commands: string[];
  /** Globs of the tests, and of the files that say how they are run. */
  guarded: string[];
  /** Folders outside the project that those commands write to. */
  caches: string[];
}

export interface Folder {
  has(name: string): boolean;
  /** Empty if it cannot be read. */
  text(name: string): string;
  json(name: string): Record<string, unknown>;
  env: NodeJS.ProcessEnv;
  home: string;
}

type Toolchain = (folder: Folder) => Project | undefined;

/** Scripts and targets that check the work, as opposed to those that publish or deploy it. */
const CHECK =
  /^(test|lint|check|typecheck|type-check|build|format|fmt)([:_-](?!.*(deploy|publish|release|push))[\w:-]+)?$/;
const NODE_TOOLS = ['jest', 'vitest', 'mocha', 'ava', 'tsc', 'eslint', 'prettier'];
const VIRTUAL_ENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install pytest";

const NODE_MANAGERS = [
  { lock: 'pnpm-lock.yaml', name: 'pnpm', install: 'pnpm install --frozen-lockfile', exec: 'pnpm exec' },
  { lock: 'yarn.lock', name: 'yarn', install: 'yarn install', exec: 'yarn' },
  { lock: 'bun.lock', name: 'bun', install: 'bun install --frozen-lockfile', exec: 'bunx' },
  { lock: 'package-lock.json', name: 'npm', install: 'npm ci', exec: 'npx' },
  { lock: 'package.json', name: 'npm', install: 'npm install --no-package-lock', exec: 'npx' },
];

function userCaches({ env, home }: Folder, ...names: string[]): string[] {
  const roots = [env.XDG_CACHE_HOME ?? join(home, '.cache'), join(home, 'Library', 'Caches')];
  return names.flatMap((name) => roots.map((root) => join(root, name)));
}

const node: Toolchain = (folder) => {
  const manager = NODE_MANAGERS.find(({ lock }) => folder.has(lock));
  if (!manager) return undefined;
  const { name, install, exec } = manager;
  const { scripts } = folder.json('package.json');
  const checks = Object.entries(isRecord(scripts) ? scripts : {}).filter(([script]) => CHECK.test(script));
  const names = checks.map(([script]) => script);
  const used = checks.map(([, line]) => line).join(' ');
  const has = (script: string): boolean => names.includes(script);
  return {
    install,
    // "npm init" writes a test script that can only fail.
    test:
      has('test') && !used.includes('no test specified')
        ? `${name} ${name === 'bun' ? 'run ' : ''}test`
        : undefined,
    lint: has('lint') ? `${name} run lint` : undefined,
    commands: [
      ...['install', name === 'npm' ? 'ci' : 'add', 'test'].map((verb) => `${name} ${verb}`),
      ...names.map((script) => `${name} run ${script}`),
      ...(name === 'npm' ? [] : names.map((script) => `${name} ${script}`)),
      ...NODE_TOOLS.filter((tool) => new RegExp(`\\b${tool}\\b`).test(used)).map((tool) => `${exec} ${tool}`),
      'node --test',
    ],
    guarded: ['package.json', '**/*.test.*', '**/*.spec.*', '**/__tests__/**'],
    caches: [
      ...[
        '.npm',
        '.local/share/pnpm/store',
        'Library/pnpm/store',
        '.yarn/berry/cache',
        '.bun/install/cache',
      ].map((path) => join(folder.home, path)),
      ...userCaches(folder, 'pnpm', 'yarn'),
    ],
  };
};

const python: Toolchain = (folder) => {
  const manager = ['uv', 'poetry'].find((name) => folder.has(`${name}.lock`));
  if (!manager && !folder.has('requirements.txt') && !folder.has('pyproject.toml')) return undefined;
  const run = manager ? `${manager} run` : '.venv/bin/python -m';
  const install = manager
    ? `${manager} ${manager === 'uv' ? 'sync' : 'install'}`
    : `${VIRTUAL_ENV} ${folder.has('requirements.txt') ? '-r requirements.txt' : '-e .'}`;
  const hasRuff = /^name = "ruff"/m.test(folder.text(`${manager}.lock`));
  return {
    install,
    test: `${run} pytest`,
    lint: hasRuff ? `${run} ruff check` : undefined,
    commands: [
      ...(manager ? [install, `${manager} add`] : ['.venv/bin/pip install', '.venv/bin/pytest']),
      ...['pytest', 'ruff', 'mypy'].map((tool) => `${run} ${tool}`),
    ],
    guarded: [
      '**/test_*.py',
      '**/*_test.py',
      '**/conftest.py',
      ...['pyproject.toml', 'pytest.ini'].filter(folder.has),
    ],
    caches: userCaches(folder, 'uv', 'pip', 'pypoetry'),
  };
};

const cargo: Toolchain = ({ has, env, home }) =>
  has('Cargo.toml')
    ? {
        install: 'cargo fetch',
        test: 'cargo test',
        commands: ['fetch', 'add', 'build', 'check', 'test', 'clippy', 'fmt'].map((verb) => `cargo ${verb}`),
        guarded: ['Cargo.toml'],
        caches: ['registry', 'git'].map((name) => join(env.CARGO_HOME ?? join(home, '.cargo'), name)),
      }
    : undefined;

const go: Toolchain = (folder) => {
  if (!folder.has('go.mod')) return undefined;
  const { GOCACHE, GOMODCACHE, GOPATH = join(folder.home, 'go') } = folder.env;
  return {
    install: 'go mod download',
    test: 'go test ./...',
    lint: 'go vet ./...',
    commands: [...['mod', 'get', 'build', 'test', 'vet', 'fmt'].map((verb) => `go ${verb}`), 'gofmt'],
    guarded: ['**/*_test.go'],
    caches: [GOMODCACHE ?? join(GOPATH, 'pkg'), ...(GOCACHE ? [GOCACHE] : userCaches(folder, 'go-build'))],
  };
};

const make: Toolchain = ({ has, text }) => {
  const file = ['GNUmakefile', 'Makefile', 'makefile'].find(has);
  if (!file) return undefined;
  const rules = [...text(file).matchAll(/^(\w[\w -]*):(?!=)/gm)];
  const targets = rules.flatMap(([, names = '']) => names.split(' ')).filter((target) => CHECK.test(target));
  const first = (...names: string[]): string | undefined =>
    names.filter((name) => targets.includes(name)).map((name) => `make ${name}`)[0];
  return {
    test: first('test', 'check'),
    lint: first('lint'),
    commands: targets.map((target) => `make ${target}`),
    guarded: [file],
    caches: [],
  };
};

export const TOOLCHAINS = [node, python, cargo, go, make];
