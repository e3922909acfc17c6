// A warm command is only this: the daemon parses, acts and formats, so that nothing heavy loads here.
import { ask, chosenSession } from '@terminator-kit/session/client';
import { type VerbName, VERBS } from './names.ts';
import { printRemark, type VerbRequest } from './requests.ts';

export { BAD_USAGE, VERBS } from './names.ts';

/** The command line with its verb first, or undefined if it has none. */
export function asVerbLine(words: readonly string[]): VerbRequest['words'] | undefined {
  const [first = '', second = ''] = words;
  if (first === 'help') return isVerb(second) ? [second, '--help'] : undefined;
  const at = first === '--session' ? 2 : first.startsWith('--session=') ? 1 : 0;
  const verb = words[at] ?? '';
  return isVerb(verb) ? [verb, ...words.toSpliced(at, 1)] : undefined;
}

function isVerb(word: string): word is VerbName {
  return Object.hasOwn(VERBS, word);
}

/** Gives the exit code. */
export async function runVerb(words: VerbRequest['words']): Promise<number> {
  const flags = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
  const named = flags.flatMap((word, at) =>
    word === '--session' ? [flags[at + 1]] : word.startsWith('--session=') ? [word.slice(10)] : [],
  );
  const session = chosenSession(named.at(-1));
  const input = flags.includes('--stdin') ? await (await import('./stdin.ts')).readInput() : undefined;
  const request: VerbRequest = { kind: 'verb', words, input };
  // A daemon that is stuck could not close itself.
  const ending = words[0] === 'close' ? undefined : await ask<number>(session, request, printRemark);
  if (ending && 'done' in ending) return ending.done;
  return (await import('./cold.ts')).runCold(session, request, ending);
}
