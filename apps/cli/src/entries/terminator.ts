import { asVerbLine, runVerb } from '@terminator-kit/verbs/command';

// A reader that has left, such as `head`, must not end a run halfway.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

async function run(): Promise<void> {
  const line = asVerbLine(process.argv.slice(2));
  if (line) process.exitCode = await runVerb(line);
  else await (await import('../desktop/program.ts')).main();
}

run().catch((error: Error & { hint?: string }) => {
  console.error([error.message, error.hint].filter(Boolean).join('\n'));
  process.exitCode = 1;
});
