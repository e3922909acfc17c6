/** What the user types. Empty after Ctrl+D, and after a Ctrl+C that `onInterrupt` does not take. */
export async function askLine(
  question: string,
  signal?: AbortSignal,
  onInterrupt?: () => void,
): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const reader = createInterface({ input: process.stdin, output: process.stdout });
  reader.on('SIGINT', onInterrupt ?? (() => reader.close()));
  const closed = new Promise<string>((resolve) => reader.once('close', () => resolve('')));
  try {
    return await Promise.race([closed, reader.question(question, { signal })]);
  } finally {
    reader.close();
  }
}
