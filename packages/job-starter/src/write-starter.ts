import { AutomationError, systemCode } from '@terminator-kit/core';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type Agent, AGENTS, type Project, starterWorkflow } from './starter-workflow.ts';

const VIRTUAL_ENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install pytest";

/** The first file that exists says what kind of project this is. */
const PROJECTS: [string, Project][] = [
  ['pnpm-lock.yaml', { install: 'pnpm install --frozen-lockfile', test: 'pnpm test' }],
  ['yarn.lock', { install: 'yarn install', test: 'yarn test' }],
  ['bun.lock', { install: 'bun install --frozen-lockfile', test: 'bun run test' }],
  ['package-lock.json', { install: 'npm ci', test: 'npm test' }],
  ['package.json', { install: 'npm install --no-package-lock', test: 'npm test' }],
  ['uv.lock', { install: 'uv sync', test: 'uv run pytest' }],
  ['poetry.lock', { install: 'poetry install', test: 'poetry run pytest' }],
  ['requirements.txt', { install: `${VIRTUAL_ENV} -r requirements.txt`, test: '.venv/bin/python -m pytest' }],
  ['pyproject.toml', { install: `${VIRTUAL_ENV} -e .`, test: '.venv/bin/python -m pytest' }],
  ['Cargo.toml', { install: 'cargo fetch', test: 'cargo test' }],
  ['go.mod', { install: 'go mod download', test: 'go test ./...' }],
  ['Makefile', { test: 'make test' }],
];

/** Writes a new workflow for the project in the working directory, and gives what it chose. */
export function writeStarter(
  file: string,
  given: Partial<Project> & { runner?: Agent },
): Project & { agent: Agent } {
  const detected = PROJECTS.find(([marker]) => existsSync(marker))?.[1];
  const test = given.test ?? detected?.test;
  if (!test) {
    throw new AutomationError('InvalidArgument', `Nothing in ${process.cwd()} shows how its tests are run`, {
      hint: "Name the command, as in: workflow-mcp init --test './run-tests.sh'",
    });
  }
  const install = given.install ?? detected?.install;
  const installed = AGENTS.find((name) =>
    process.env.PATH?.split(delimiter).some((folder) =>
      [name, `${name}.exe`].some((file) => existsSync(join(folder, file))),
    ),
  );
  const agent = given.runner ?? installed ?? 'claude';
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(file, starterWorkflow({ install, test }, agent), { flag: 'wx' });
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
    throw new AutomationError('Conflict', `${file} already exists`, {
      hint: 'Name another file, or delete that one.',
    });
  }
  return { agent, install, test };
}
