import {
  AutomationError,
  decodeText,
  digestOf,
  PRIVATE_FOLDER,
  readBytes,
  replaceFile,
  writeAtomically,
} from '@terminator-kit/core';
import { WorkflowRegistryService } from '@terminator-kit/run-registry';
import { committablePath, fixesFolder, isIgnored, refuseCheckoutPaths } from '@terminator-kit/workspace';
import { existsSync, mkdirSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import { fixARecording } from './fix-template.ts';
import { choose, installedAgents, type StarterOptions } from './write-starter.ts';

interface FixOptions extends Pick<StarterOptions, 'runner' | 'install' | 'test' | 'lint'> {
  recording: string;
  build?: string;
  hasSecrets: boolean;
}

const RECORDINGS_FOLDER = 'tests/recordings';

/**
 * Writes the workflow that fixes a recorded bug of the project in the working directory. It goes in the registry's
 * home with a copy of the recording, where a recovery and a merge find both as they were.
 */
export async function writeFixWorkflow(
  options: FixOptions,
): Promise<{ workflowPath: string; name: string; supplied: string[] }> {
  const { recording, build, hasSecrets } = options;
  if (process.platform !== 'linux')
    throw new AutomationError(
      'UnsupportedPlatform',
      'Each replay needs a private display, which only Linux has',
    );
  const bytes = readBytes(recording);
  const path = await placeFor(recording, bytes);
  await refuseCheckoutPaths('.', { [recording]: decodeText(bytes, recording), '--build': build ?? '' });
  const choices = choose(options.runner ?? (await installedAgents())[0] ?? 'claude', options);
  if (choices.test === undefined) {
    throw new AutomationError('InvalidArgument', `Nothing in ${process.cwd()} shows how its tests are run`, {
      hint: "Name the command with --test, or give --test '' if the recording is the only test.",
    });
  }

  const name = digestOf(JSON.stringify([choices, path, build, hasSecrets, digestOf(bytes)]), 16);
  const folder = join(fixesFolder(new WorkflowRegistryService()), name);
  const [workflowPath, original] = [join(folder, 'fix.workflow.yml'), join(folder, 'recording')];
  mkdirSync(folder, PRIVATE_FOLDER);
  replaceFile(original, bytes);
  writeAtomically(workflowPath, fixARecording(choices, { path, original, build, hasSecrets }));
  return { workflowPath, name: `fix-${parse(recording).name}`, supplied: [resolve(path)] };
}

/** Where the branch keeps the recording. */
async function placeFor(recording: string, bytes: Uint8Array): Promise<string> {
  const own = await committablePath('.', recording);
  const path = own ?? `${RECORDINGS_FOLDER}/${basename(recording)}`;
  const refuse = (message: string, hint: string): never => {
    throw new AutomationError('InvalidArgument', message, { hint });
  };
  if (/\$\{\{|\p{Cc}/u.test(path)) refuse(`A workflow cannot name ${JSON.stringify(path)}`, 'Rename it.');
  if (await isIgnored('.', path))
    refuse(
      `Git ignores ${path}, so the branch could not hold it`,
      'Move the recording to where it should stay.',
    );
  if (own === undefined && existsSync(path) && Buffer.compare(readBytes(path), bytes) !== 0)
    refuse(`The recording would replace ${path}`, 'Rename it.');
  return path;
}
