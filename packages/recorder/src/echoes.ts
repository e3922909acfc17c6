import { isRecord } from '@terminator-kit/core';
import { MASK } from '@terminator-kit/desktop-tools';
import { quoteName } from '@terminator-kit/selector';
import { withoutPrinted } from './machine/prints.ts';
import type { Step } from './steps.ts';

const MARK = '<secret repeated_password>';
const QUOTED = /"(?:[^"\\]|\\.)*"/gs;

/** Takes a password out of the other steps: an application may show it, or a person type it into a second field. */
export function withoutEchoes(steps: Step[]): Step[] {
  const prints = steps.flatMap((step) => step.prints ?? []).sort((a, b) => b.length - a.length);
  if (prints.length === 0) return steps;
  const mask = (text: string, mark: string): string =>
    withoutPrinted(text, prints, mark).replace(QUOTED, (quoted) => {
      const plain = quoted.slice(1, -1).replace(/\\(["\\])/g, '$1');
      const masked = withoutPrinted(plain, prints, mark);
      return masked === plain ? quoted : quoteName(masked);
    });
  const marked = <T>(data: T): T => {
    if (typeof data === 'string') return mask(data, MARK) as T;
    if (Array.isArray(data)) return data.map(marked) as T;
    return isRecord(data)
      ? (Object.fromEntries(Object.entries(data).map(([name, value]) => [name, marked(value)])) as T)
      : data;
  };
  return steps.map((step) => {
    const { action, input } = step;
    // A password that is also a field's label, such as "password", gives nothing away there.
    if (input?.secret) return step;
    const args = marked(action.args);
    const isClean = (text: string): boolean => mask(text, '') === text;
    const holdsOne = input !== undefined && args[input.argument] !== action.args[input.argument];
    return {
      ...step,
      // A line may show only the start of a value.
      line: holdsOne
        ? `enter a password again in ${JSON.stringify(mask(input.label, MASK))}`
        : mask(step.line, MASK),
      input: input && !holdsOne ? { ...input, label: mask(input.label, '') } : undefined,
      action: {
        ...action,
        args: {
          ...args,
          fallback_selectors: (action.args.fallback_selectors as string[] | undefined)?.filter(isClean),
        },
        subject: mask(action.subject, ''),
        seenChecks: action.seenChecks.filter(({ selector }) => isClean(selector)),
        dialogs: action.dialogs?.every(isClean) ? action.dialogs : undefined,
      },
    };
  });
}
