import { replaceData, type Tool, type ToolArguments, type ToolCall, traitsOf } from '@terminator-kit/core';

export const DATA_MARK = /<data ([\w-]+)>/;

/**
 * A step of a sequence is recorded with its placeholders filled in. Where a replay would take such data for code
 * or keys, a mark stands for it, and becomes a variable. `asSecret` gives the mark for data that holds a secret.
 */
export function markData(
  { input }: Tool,
  args: ToolArguments,
  dataIn: ToolCall['dataIn'] = {},
  asSecret: (text: string) => string | undefined,
): ToolArguments {
  const marked = Object.entries(args).map(([name, written]) => {
    const data = dataIn[name];
    if (!data || typeof written !== 'string') return [name, written];
    const isCode = traitsOf(input.properties, name).kind === 'script';
    const withMarks = replaceData(written, data, ({ text, value }) => {
      if (!isCode && !/[{}\t\r\n]/.test(text)) return text;
      const kept = JSON.stringify(isCode ? value : text);
      return asSecret(text) ?? `<data ${Buffer.from(kept).toString('base64url')}>`;
    });
    return [name, withMarks];
  });
  return Object.fromEntries(marked) as ToolArguments;
}

export function markedValue(mark: string): unknown {
  return JSON.parse(Buffer.from(mark, 'base64url').toString());
}
