import {
  AutomationError,
  messageOf,
  readTextFile,
  unlessMissing,
  writeAtomically,
} from '@terminator-kit/core';
import { own, toText } from '@terminator-kit/job-model';
import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isTrue } from '../inputs.ts';
import { expose } from './expose.ts';
import type { SetUp, Tool, Wanted } from './tool.ts';

/** The long-term lines, from version 4 in steps of two. */
const CODE_NAMES =
  'argon boron carbon dubnium erbium fermium gallium hydrogen iron jod krypton lithium'.split(' ');
const MAX_EXTENDS = 10;

interface Manifest {
  volta?: { node?: string; extends?: string };
  devEngines?: { runtime?: Runtime | Runtime[] };
  engines?: { node?: string };
}
type Runtime = { name?: string; version?: string };

export const node: Tool = {
  name: 'node',
  condaPackage: 'nodejs',
  aliases: ['nodejs'],
  inputs: ['registry-url', 'scope', 'always-auth', 'package-manager-cache'],
  lockFiles: {
    npm: ['package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock'],
    pnpm: ['pnpm-lock.yaml'],
    yarn: ['yarn.lock'],
  },
  versionsIn: (path) =>
    basename(path).endsWith('.json') ? versionsInManifest(path, MAX_EXTENDS) : undefined,
  understand: (text) => understandNode(text, new Date()),
  async *find(ask) {
    const printed = await ask('node', '-p', 'process.versions.node + "\\n" + process.execPath');
    const [version, location] = printed?.trim().split(/\r?\n/) ?? [];
    if (version && location) yield { version, location, bin: dirname(location) };
  },
  use({ version, bin }, setUp) {
    expose(setUp.active, bin, ['node', 'npm', 'npx', 'corepack']);
    setUp.active.exports.outputs['node-version'] = `v${version}`;
    useRegistry(setUp);
  },
};

export function understandNode(text: string, today: Date): Omit<Wanted, 'text'> | undefined {
  const word = text.toLowerCase();
  if (['latest', 'current', 'node'].includes(word)) return { range: '*', behindNewest: 0 };
  const line = /^lts\/(.+)$/.exec(word)?.[1];
  if (line === undefined) return undefined;
  if (CODE_NAMES.includes(line)) return { range: String(4 + 2 * CODE_NAMES.indexOf(line)) };
  if (!/^(\*|-\d+)$/.test(line)) return {};
  // One line becomes long-term at the end of each October: every other one up to 26, and each one after it.
  const year =
    today.getUTCFullYear() - (today.getUTCMonth() < 10 ? 1 : 0) + (line === '*' ? 0 : Number(line));
  return { range: String(year <= 2026 ? 2 * (year - 2013) : year - 2000) };
}

function versionsInManifest(path: string, depth: number): string[] {
  const text = readTextFile(path);
  let manifest: Manifest;
  try {
    manifest = { ...(JSON.parse(text) as Manifest) };
  } catch (error) {
    throw new AutomationError('InvalidFile', `${path} is not JSON: ${messageOf(error)}`);
  }
  const { volta, devEngines, engines } = manifest;
  const runtime = [devEngines?.runtime ?? []].flat().find(({ name }) => name?.toLowerCase() === 'node');
  const version = volta?.node ?? runtime?.version ?? engines?.node;
  if (version !== undefined) return [version];
  return volta?.extends && depth > 0
    ? versionsInManifest(resolve(dirname(path), volta.extends), depth - 1)
    : [];
}

/** The job gets a user configuration of its own, so the person's registry and token are out of its reach. */
function useRegistry({ active, inputs }: SetUp): void {
  const given = inputs['registry-url']?.trim();
  if (!given) return;
  const { frame } = active.list.attempt;
  const url = given.replace(/\/?$/, '/');
  const owner = url.includes('npm.pkg.github.com') ? toText(frame.github.repository_owner) : '';
  const scope = (inputs.scope?.trim() || owner).toLowerCase().replace(/^@?(.+)$/, '@$1:');
  const path = join(String(frame.runner.temp), '.npmrc');
  const earlier = unlessMissing(() => readFileSync(path, 'utf8').trimEnd().split('\n')) ?? [];
  const lines = [
    ...earlier.filter((line) => !line.startsWith(`${scope}registry=`)),
    `${url.replace(/^\w+:/, '')}:_authToken=\${NODE_AUTH_TOKEN}`,
    `${scope}registry=${url}`,
    ...(isTrue(inputs['always-auth']) ? ['always-auth=true'] : []),
  ];
  writeAtomically(path, `${lines.join('\n')}\n`);
  const { env } = active.exports;
  // npm reads these names in any case, prefers them to every file, and passes over an empty one.
  for (const name of Object.keys(frame.setting.launch.hostEnv))
    if (/^npm_config_(userconfig|(.*:)?(registry|_auth.*))$/i.test(name)) env[name] = '';
  env.NPM_CONFIG_USERCONFIG = path;
  // Yarn and older npm refuse a configuration that names a variable which is not set.
  if (own(frame.env, 'NODE_AUTH_TOKEN') === undefined) env.NODE_AUTH_TOKEN = 'unset';
}
