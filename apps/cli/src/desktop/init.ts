import { type InitOptions, initProject } from '@terminator-kit/ts-authoring/init';
import { untilInterrupted } from '../interruption.ts';
import { Terminal } from './terminal.ts';

export async function init(name: string, options: InitOptions): Promise<void> {
  process.exitCode = await untilInterrupted(async (signal) => {
    await initProject(name, options, signal, new Terminal());
    return 0;
  });
}
