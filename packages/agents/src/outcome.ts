/** An agent gives its verdict in its own last message, which no permission can block. */
export const OUTCOME_LINE = 'OUTCOME:';

export interface Outcome {
  decision: 'complete' | 'fix' | 'fail';
  restartFrom?: string;
  /** The rest of the message. */
  words: string;
}

/** Perhaps in bold or backticks, in a list, or as a heading. */
const LINE = /^[\s>#*_`"-]*outcome[\s*_`]*:[\s*_`]*(complete(?=d?(?![a-z]))|fail|fix(?![a-z]))[a-z]*(.*)$/i;

/** Undefined where there is no verdict, or it is in doubt. */
export function readOutcome(message: string): Outcome | undefined {
  const lines = message.split(/\r?\n/);
  const found = lines.flatMap((line, index) => {
    const [, word, rest = ''] = LINE.exec(line) ?? [];
    return word ? [{ index, decision: word.toLowerCase() as Outcome['decision'], rest }] : [];
  });
  const last = found.at(-1);
  if (!last || found.some(({ decision }) => decision !== last.decision)) return undefined;
  const { decision, index } = last;
  const [, job, afterJob = ''] = (decision === 'fix' && /^[\s*`]+(\w[\w-]*)(.*)/.exec(last.rest)) || [];
  const remark = (job ? afterJob : last.rest).replace(/^[^\p{L}\p{N}]+/u, '');
  // As in "complete, except for the tests".
  if (decision === 'complete' && remark) return undefined;
  return { decision, restartFrom: job, words: lines.with(index, remark).join('\n').trim() };
}
