import {
  ADAPTERS,
  type AgentName,
  AGENTS,
  allowFault,
  detectProject,
  findProgram,
} from '@terminator-kit/agents';
import { AutomationError, isFile, namesIn, systemCode } from '@terminator-kit/core';
import { shellWord } from '@terminator-kit/run-registry';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, posix, relative, sep } from 'node:path';
import type { Choices } from './pieces.ts';
import { type TemplateName, TEMPLATES } from './templates.ts';

export interface StarterOptions {
  template?: TemplateName;
  runner?: AgentName;
  /** An empty command is none. */
  install?: string;
  test?: string;
  lint?: string;
  /** The GitHub workflow that is to judge, or true to find it. */
  ci?: string | boolean;
}

const CI_FOLDER = '.github/workflows';
const TEST_FOLDERS = ['test/**', 'tests/**'];

/** Writes a new workflow for the project in the working directory, and gives what to tell the user. */
export async function writeStarter(named: string | undefined, options: StarterOptions): Promise<string> {
  const { template = 'implement' } = options;
  const file = named ?? `${template}.workflow.yml`;
  const installed = await installedAgents();
  const agent = options.runner ?? installed[0] ?? 'claude';
  const choices = choose(agent, options);
  if (!choices.test && (!choices.ci || template === 'fix-a-bug')) {
    throw new AutomationError('InvalidArgument', `Nothing in ${process.cwd()} shows how its tests are run`, {
      hint: "Name the command, as in: workflow-mcp init --test './run-tests.sh'",
    });
  }
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(file, TEMPLATES[template](choices), { flag: 'wx' });
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
    throw new AutomationError('Conflict', `${file} already exists`, {
      hint: 'Name another file, or delete that one.',
    });
  }

  const { install, lint, test, ci } = choices;
  const facts = Object.entries({ agent, install, ...(ci ? { judge: ci } : { lint, test }) });
  const others = installed.filter((name) => name !== agent);
  const unusedCi = !ci && usualCi();
  return [
    `Wrote ${file} (${facts.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])).join('; ')}).`,
    !installed.includes(agent) &&
      `${agent} is not installed yet: npm install --global ${ADAPTERS[agent].npmPackage}`,
    others.length > 0 && `Also installed, for --runner: ${others.join(', ')}.`,
    unusedCi && `With --ci, ${unusedCi} would judge the work instead.`,
    `Run it: workflow-mcp run-workflow ${shellWord(file)} -p 'what to change'`,
  ]
    .filter(Boolean)
    .join('\n');
}

export async function installedAgents(): Promise<AgentName[]> {
  const programs = await Promise.all(AGENTS.map((name) => findProgram(name, process.env)));
  return AGENTS.filter((_, index) => programs[index]);
}

export function choose(agent: AgentName, options: StarterOptions): Choices {
  const project = detectProject('.', process.env);
  const { install = project.install, test = project.test, lint = project.lint } = options;
  const ci = options.ci ? ciFile(options.ci) : undefined;
  const partsOf = (...lines: (string | undefined)[]): string[] =>
    lines
      .flatMap((line) => line?.split(/&&|\|\||[;|\n]/) ?? [])
      .map((part) => part.replace(/ \d*>.*/, '').trim());
  const isKnown = (part: string): boolean =>
    project.commands.some((start) => `${part} `.startsWith(`${start} `));
  const allow = partsOf(options.install, test, lint).filter((part) => !allowFault(part) && !isKnown(part));
  // As in "sh ./check.sh". A file further along may well be the one that is being checked.
  const scripts = partsOf(test, lint).flatMap((part) => {
    const path = /^(?:(?:sh|bash|node|python3?|ruby|perl) +)?(\w[\w./-]*|\.\/[\w./-]+)/.exec(part)?.[1];
    return path && !path.includes('..') && isFile(path) ? posix.normalize(path) : [];
  });
  const protect = [...project.guarded, ...TEST_FOLDERS, ...scripts, ...(ci ? ['.github/**'] : [])];
  return { agent, install, test, lint, ci, allow: [...new Set(allow)], protect: [...new Set(protect)] };
}

function usualCi(): string | undefined {
  const name = namesIn(CI_FOLDER)
    .sort()
    .find((one) => /^(ci|tests?|checks?)\.ya?ml$/i.test(one));
  return name && `${CI_FOLDER}/${name}`;
}

function ciFile(given: string | true): string {
  const path = given === true ? usualCi() : [`${CI_FOLDER}/${given}`, given].find(isFile);
  const inside = path && relative('.', path).replaceAll(sep, '/');
  if (inside?.startsWith(`${CI_FOLDER}/`)) return inside;
  const names = namesIn(CI_FOLDER).filter((name) => /\.ya?ml$/.test(name));
  throw new AutomationError(
    'NotFound',
    `${CI_FOLDER} has no ${given === true ? 'ci.yml or test.yml' : given}`,
    {
      hint: names.length > 0 ? `Give --ci one of: ${names.join(', ')}` : 'Leave out --ci.',
    },
  );
}
