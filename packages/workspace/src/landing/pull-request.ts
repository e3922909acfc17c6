import { AutomationError, messageOf, shorten } from '@terminator-kit/core';
import { runProgram } from '@terminator-kit/process';
import { withoutGitLocation } from '../git.ts';
import type { RunFiles } from '../worktree/run-files.ts';
import { hasPassed } from './admission.ts';
import { ownMessage, promptOf, splitMessage } from './message.ts';

const GH_TIMEOUT_MS = 120_000;
const MAX_TASK_LENGTH = 4000;

/** Pushes the commit as the run's branch, and gives what `gh` says: the pull request's address. */
export async function openPullRequest(
  files: RunFiles,
  { commit, message, into }: { commit: string; message: string; into: string },
): Promise<string> {
  const { checkout, branch } = files;
  const setting = (name: string): Promise<string | undefined> => checkout.ask('config', '--get', name);
  const remotes = (await checkout.run('remote')).split('\n').filter(Boolean);
  const preferred = [
    await setting(`branch.${into}.pushRemote`),
    await setting('remote.pushDefault'),
    await setting(`branch.${into}.remote`),
    'origin',
  ];
  const remote = [...preferred, ...remotes].find((name) => name !== undefined && remotes.includes(name));
  if (!remote) throw new AutomationError('NotFound', `${checkout.directory} has no remote to push to`);
  await checkout.run('push', '--quiet', '--', remote, `${commit}:refs/heads/${branch}`);

  const { subject, body } = splitMessage(message);
  const base = into === 'HEAD' ? [] : ['--base', into];
  const { exitCode, stdout, stderr } = await runProgram(
    'gh',
    ['pr', 'create', '--head', branch, ...base, '--title', subject, '--body', bodyOf(files, body)],
    { cwd: checkout.directory, env: withoutGitLocation(process.env), timeoutMs: GH_TIMEOUT_MS },
  ).catch((error: unknown) => ({ exitCode: 1, stdout: '', stderr: messageOf(error) }));
  if (exitCode === 0) return stdout.trim();
  // The push has brought that one up to date.
  const [, existing] = /already exists:\s+(\S+)/.exec(stderr) ?? [];
  if (existing) return existing;
  throw new AutomationError(
    'ScriptFailed',
    `${branch} is pushed to ${remote}, but gh opened no pull request: ${stderr.trim()}`,
    {
      hint: "Check that GitHub's gh is installed and logged in (gh auth status), and run this again.",
    },
  );
}

/** A message of one line leaves it to the run to say what was asked, done and checked. */
function bodyOf(files: RunFiles, given: string): string {
  const { record, manifest } = files;
  const task = shorten(promptOf(files)?.trim() ?? '', MAX_TASK_LENGTH).replaceAll('\0', '');
  const jobs = Object.keys(manifest.judged ?? {});
  const verdict = hasPassed(record)
    ? `passed${jobs.length > 0 ? `: ${jobs.join(', ')}` : ''}`
    : 'did not pass';
  const account = [
    manifest.summary && ownMessage(files),
    task && `The task:\n\n${task.replace(/^/gm, '> ')}`,
    `Run \`${record.runKey}\` of ${record.workflowName ?? record.workflowId} ${verdict}.`,
  ];
  const changes = (record.testChanges ?? []).map((change) => `- ${change}`).join('\n');
  return [...(given ? [given] : account), changes && `Changes to the tests:\n\n${changes}`]
    .filter(Boolean)
    .join('\n\n');
}
