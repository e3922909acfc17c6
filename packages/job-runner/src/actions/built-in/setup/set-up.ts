import { AutomationError, hasCode, messageOf, toAutomationError } from '@terminator-kit/core';
import { matchFiles, own, patternLines, type Variables } from '@terminator-kit/job-model';
import { runProgram, variableOf } from '@terminator-kit/process';
import { delimiter, join } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import satisfies from 'semver/functions/satisfies.js';
import { processEnvironment } from '../../../steps/step-environment.ts';
import type { Failure } from '../../../steps/step-types.ts';
import type { ActiveUse } from '../../action-use.ts';
import { givenInputs, warn } from '../../find-action.ts';
import { isTrue } from '../inputs.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { node } from './node.ts';
import { python } from './python.ts';
import { ToolCache } from './tool-cache.ts';
import type { Ask, Installation, SetUp, Tool, Wanted } from './tool.ts';
import { wantedVersions } from './version-files.ts';

const TOOLS: Record<string, Tool> = { node, python, go, java };
const COMMON_INPUTS = ['architecture', 'check-latest', 'token', 'cache', 'cache-dependency-path'];
const ARCHITECTURES: Record<string, string> = { amd64: 'x64', x86_64: 'x64', aarch64: 'arm64', x86: 'ia32' };

/** Stands in for `actions/setup-<tool>`. */
export async function setUpTool(active: ActiveUse): Promise<Failure | undefined> {
  const name = /setup-([\w-]+)/.exec(active.step.uses.toLowerCase())?.[1] ?? '';
  const tool = own(TOOLS, name) ?? hostOnlyTool(name);
  const { setting, call } = active.list.attempt.frame;
  const { isHosted } = call.workflow.policy;
  const setUp: SetUp = {
    active,
    inputs: givenInputs(active),
    workspace: setting.checkout.path,
    ask: asker(active),
  };
  const objection = objectionTo(tool, setUp);
  if (objection !== undefined && isHosted) return { message: objection };
  if (objection !== undefined) warn(active, objection);

  for (const wanted of wantedVersions(tool, setUp)) {
    const installation = await (isHosted ? obtain : takeHostCopy)(tool, wanted, setUp);
    active.output.print(`Using ${name} ${installation.version} from ${installation.bin || 'PATH'}.\n`);
    await tool.use(installation, setUp);
  }
  // The package managers' caches are the host's own, and outlast the job without being copied.
  if (setUp.inputs.cache) active.exports.outputs['cache-hit'] = 'false';
  return undefined;
}

function hostOnlyTool(name: string): Tool {
  return {
    name,
    inputs: [],
    async *find(ask) {
      const version = coerce(await ask(name, '--version'))?.version;
      if (version) yield { version, location: name, bin: '' };
    },
    use: ({ version }, { active }) => void (active.exports.outputs[`${name}-version`] = version),
  };
}

/** With `folders`, only the programs in those can be reached. */
function asker(active: ActiveUse, folders?: string): Ask {
  const { checkout } = active.list.attempt.frame.setting;
  // Go would otherwise fetch the version that the folder's go.mod names, and answer for that.
  const env: Variables = processEnvironment(active, { GOTOOLCHAIN: 'local', GOROOT: '' });
  if (folders !== undefined) env.PATH = folders;
  return async (program, ...args) => {
    try {
      const options = { cwd: checkout.path, env, signal: active.progress.signal };
      const { exitCode, stdout, stderr } = await runProgram(program, args, options);
      return exitCode === 0 ? stdout || stderr : undefined;
    } catch (error) {
      if (hasCode(error, 'MissingDependency')) return undefined;
      throw error;
    }
  };
}

function objectionTo(tool: Tool, { inputs, workspace }: SetUp): string | undefined {
  const known = [...COMMON_INPUTS, ...tool.inputs, `${tool.name}-version`, `${tool.name}-version-file`];
  const unknown = Object.entries(inputs).find(
    ([name, value = '']) => !known.includes(name) && !/^(false)?$/i.test(value.trim()),
  );
  if (unknown) return `the input "${unknown[0]}" cannot be honoured here`;
  const architecture = inputs.architecture?.trim().toLowerCase();
  if (architecture && (own(ARCHITECTURES, architecture) ?? architecture) !== process.arch)
    return `"architecture: ${architecture}" cannot be had on this host, which is ${process.arch}`;

  const manager = inputs.cache?.trim();
  if (!manager || !tool.lockFiles) return tool.objection?.(inputs);
  const usual = own(tool.lockFiles, manager);
  if (!usual) return `"cache" must be one of ${Object.keys(tool.lockFiles).join(', ')}, but is "${manager}"`;
  const named = patternLines([inputs['cache-dependency-path'] ?? '']);
  const patterns = named.length > 0 ? named : usual;
  if (matchFiles(workspace, patterns).length > 0) return tool.objection?.(inputs);
  return `"cache: ${manager}" needs a file that matches ${patterns.join(' or ')}, and the workspace has none`;
}

async function firstFitting(tool: Tool, wanted: Wanted, ask: Ask): Promise<Installation | undefined> {
  for await (const found of tool.find(ask, wanted))
    if (satisfies(found.version, wanted.range ?? '')) return found;
  return undefined;
}

/** The version that was asked for: the host's if it fits, else one from the tool cache, else a newly fetched one. */
async function obtain(tool: Tool, wanted: Wanted, { active, inputs, ask }: SetUp): Promise<Installation> {
  const { setting, runner } = active.list.attempt.frame;
  const { hostEnv } = setting.launch;
  const { name, condaPackage, condaFolders = [] } = tool;
  const cannot = (reason: string, hint?: string): AutomationError =>
    new AutomationError('NotFound', `${`${name} ${wanted.text}`.trim()} cannot be had: ${reason}`, { hint });
  if (wanted.range === undefined) throw cannot('that names no release that can be fetched here');

  const needsNewest = wanted.behindNewest !== undefined || isTrue(inputs['check-latest']);
  if (!needsNewest || condaPackage === undefined) {
    // An earlier step may have put another version before the host's.
    const onHost = wanted.text === '' ? ask : asker(active, variableOf(hostEnv, 'PATH'));
    const found = await firstFitting(tool, wanted, onHost);
    if (found) return found;
  }
  if (condaPackage === undefined)
    throw cannot("it is not on this host's PATH, and only node, python, go and java are fetched");

  const cache = new ToolCache(String(runner.tool_cache), condaPackage, hostEnv, active.progress.signal);
  const announce = (version: string): void =>
    void active.output.print(`Fetching ${name} ${version} from conda-forge.\n`);
  const prefix =
    (needsNewest ? undefined : cache.find(wanted.range)) ??
    (await cache.fetch(wanted, announce).catch((error: unknown) => {
      active.progress.throwIfEnded();
      throw cannot(messageOf(error), toAutomationError(error).hint);
    }));
  const folders = [...condaFolders, 'bin', '.'].map((folder) => join(prefix, folder));
  const fetched = await firstFitting(tool, wanted, asker(active, folders.join(delimiter)));
  if (fetched) return fetched;
  throw cannot(`the copy in ${prefix} does not run`, 'Remove that folder, and it is fetched again.');
}

/** A file that is not hosted works with what the person has. */
async function takeHostCopy(tool: Tool, wanted: Wanted, { active, ask }: SetUp): Promise<Installation> {
  const fitting = await firstFitting(tool, wanted, ask);
  if (fitting) return fitting;
  const other = await firstFitting(tool, { text: '' }, ask);
  if (!other) throw new AutomationError('NotFound', `${tool.name} is not on this host's PATH`);
  warn(active, `The workflow asks for ${tool.name} ${wanted.text}, and this host has ${other.version}`);
  return other;
}
