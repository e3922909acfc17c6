import { AutomationError, messageOf } from '@terminator-kit/core';
import { runProgram } from '@terminator-kit/process';
import { withoutGitLocation } from '../git.ts';
import type { RunFiles } from '../worktree/run-files.ts';
import { splitMessage } from './message.ts';

const GH_TIMEOUT_MS = 120_000;

/** Pushes the commit as the run's branch, and gives what `gh` says: the pull request's address. */
export async function openPullRequest(
  { checkout, branch }: RunFiles,
  { commit, message, into }: { commit: string; message: string; into: string },
): Promise<string> {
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
    ['pr', 'create', '--head', branch, ...base, '--title', subject, '--body', body],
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
