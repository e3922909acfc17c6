import { type ControlRequest, namedRun, type RunFlags, sendRequest } from '@terminator-kit/job-tools';
import { suggestCommand } from '@terminator-kit/run-registry';

export async function controlRun(
  action: ControlRequest['action'],
  name: string | undefined,
  flags: RunFlags & { reason?: string },
): Promise<void> {
  const { registry, record } = await namedRun(name, flags);
  console.log(await sendRequest(registry, record, { action, reason: flags.reason }));
  if (action === 'pause') console.log(`Resume it: ${suggestCommand('control-workflow resume', record)}`);
}
