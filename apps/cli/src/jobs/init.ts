import { writeStarter } from '@terminator-kit/job-starter';
import { shellWord } from '@terminator-kit/run-registry';

export function init(file: string, flags: Parameters<typeof writeStarter>[1]): void {
  const { agent, install, test } = writeStarter(file, flags);
  console.log(`Wrote ${file} (agent: ${agent}; ${install ? `install: ${install}; ` : ''}test: ${test}).`);
  console.log(`Run it: workflow-mcp run-workflow ${shellWord(file)} -p 'what to change'`);
}
