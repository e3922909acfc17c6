/** What an agent's `fix.md` or `proceed.md` says. */
export interface Note {
  restartFrom?: string;
  proceedTo?: string;
  stop: boolean;
  body: string;
}

interface Field {
  /** In lower case, letters only. */
  key: string;
  value: string;
  /** The lines that it takes, `end` being the first that it does not. */
  start: number;
  end: number;
}

const KEY = 'restart[-_ ]?from|proceed[-_ ]?to|status';
/** Perhaps in bold or quotes, in a list or a table, or as a heading with its value below. */
const FIELD = new RegExp(
  String.raw`^[\s>#|*_\x60"'+-]*(?:\d+\. [*_\x60]*)?(${KEY})[\s*_\x60"']*(?:[:=|](.*)|$)`,
  'i',
);
const OTHER_FIELD = /^[\s*_]*[\w-]+[*_]*:/;
const RULE = /^\s*(-{3,}|\.{3}|\+{3}|[—–]+-*)\s*$/;
const CODE_FENCE = /^\s*(```|~~~)/;
const LIST_ITEM = /^\s*[-*] /;
const STOP = /^stop(ped)?\b/i;
const NEARLY_STOP = /^(halt|abort|block|cancel|terminat|g[ai]ve.?up)/i;
const NEARLY_A_KEY =
  /^[\s*_]*((restart|proceed)[-_ ]?(at|job|form|with)?[*_]*\s*:|stop[*_]*\s*:\W*(true|yes))/i;
const MENTIONS = {
  restartfrom: /restart[-_]?from[\s*_`"']*[:=]/i,
  proceedto: /proceed[-_]?to[\s*_`"']*[:=]/i,
  status: /\bstatus[\s*_`"']*[:=][\s*_`"']*stop\b/i,
};

/**
 * Reads line by line rather than as YAML: agents add fields such as `reason: a: b`, which would make a YAML
 * parser drop the one field that matters. Throws where the writer's meaning is in doubt.
 */
export function parseNote(text: string): Note {
  const lines = text.trim().split(/\r\n?|\n/);
  const all = lines.flatMap((_, index) => fieldAt(lines, index) ?? []);
  const block = frontMatter(lines, all);
  // What follows front matter is the report, which may quote anything. It can only supply a missing target.
  const counted = block ? all.filter(({ start }) => start < block.end) : all;
  const valueOf = (key: string): string | undefined =>
    onlyValue(counted.filter((field) => field.key === key && field.value)) ??
    all.find((field) => field.key === key && field.value)?.value;
  const header = block ? counted.filter(({ start }) => start > block.start) : leadingFields(lines, all);
  const stop = counted.some(isStop);

  const doubted = [
    ...header.filter(({ key, value }) => key === 'status' && !stop && NEARLY_STOP.test(value)),
    ...counted.filter(({ key, value }) => key === 'status' && !stop && /\bstop\b/i.test(value)),
  ].map(({ start }) => lines[start]);
  const unread = Object.entries(MENTIONS).filter(([key]) => !counted.some((field) => field.key === key));
  const searched = block ? lines.slice(0, block.end) : lines;
  doubted.push(
    ...searched.filter(
      (line, index) =>
        !FIELD.test(line) &&
        (unread.some(([, mention]) => mention.test(line)) ||
          ((block ? index > block.start : index === 0) && NEARLY_A_KEY.test(line))),
    ),
  );
  if (doubted.length > 0) throw new Error(`it is not clear what "${doubted[0]?.trim()}" asks for`);

  return {
    restartFrom: valueOf('restartfrom'),
    proceedTo: valueOf('proceedto'),
    stop,
    body: bodyOf(lines, header, block),
  };
}

const isStop = ({ key, value }: Field): boolean => key === 'status' && STOP.test(value);

function fieldAt(lines: string[], start: number): Field | undefined {
  const [, name, rest = ''] = FIELD.exec(lines[start] ?? '') ?? [];
  if (name === undefined) return undefined;
  const key = name.toLowerCase().replace(/[^a-z]/g, '');
  const value = plainValue(rest);
  if (value) return { key, value, start, end: start + 1 };
  let next = start + 1;
  while (lines[next]?.trim() === '') next++;
  const below = lines[next];
  if (below === undefined || [RULE, CODE_FENCE, FIELD, OTHER_FIELD].some((pattern) => pattern.test(below)))
    return { key, value, start, end: start + 1 };
  let end = next + 1;
  while (LIST_ITEM.test(below) && LIST_ITEM.test(lines[end] ?? '') && !FIELD.test(lines[end] ?? '')) end++;
  const field = { key, value: lines.slice(next, end).map(plainValue).join(', '), start, end };
  // Under a heading such as "Status" stands a part of the report.
  return key !== 'status' || /^\w+$/.test(field.value) || isStop(field) ? field : undefined;
}

/** Without emphasis, quotes, a list's marks, or a remark after it. */
function plainValue(text: string): string {
  return text
    .slice(0, 500)
    .replace(/^__\s|[*`"'“”‘’[\]]/g, '')
    .replace(/^[\s>|-]+/, '')
    .replace(/\s[#(|].*|\s[-–—]\s.*/, '')
    .replace(/[\s.,;!|]+$/, '')
    .replace(/^(_+)(.+)\1$/, '$2');
}

interface Block {
  /** The lines of its two rules. */
  start: number;
  end: number;
}

/** The first block between two rules that opens the text or asks for something. */
function frontMatter(lines: string[], fields: Field[]): Block | undefined {
  const rules = lines.flatMap((line, index) => (RULE.test(line) ? index : []));
  const asking = fields.find(
    (field) =>
      field.start > (rules[0] ?? Infinity) &&
      (field.key !== 'status' || isStop(field) || NEARLY_STOP.test(field.value)),
  );
  const opensText = rules[0] === 0 && rules.length > 1;
  const inside = opensText ? 1 : asking?.start;
  if (inside === undefined) return undefined;
  const [start, end] = [rules.findLast((rule) => rule < inside), rules.find((rule) => rule >= inside)];
  if (start === undefined || end === undefined) return undefined;
  // Rules also divide a report into sections.
  const first = lines.slice(start + 1, end).find((line) => line.trim() !== '') ?? '';
  return opensText || FIELD.test(first) || OTHER_FIELD.test(first) ? { start, end } : undefined;
}

/** The fields above the first sentence. */
function leadingFields(lines: string[], fields: Field[]): Field[] {
  const taken = linesOf(fields);
  const firstSentence = lines.findIndex(
    (line, index) => !taken.has(index) && ![/^\s*(#|$)/, RULE, CODE_FENCE].some((kind) => kind.test(line)),
  );
  return fields.filter(({ start }) => firstSentence < 0 || start < firstSentence);
}

function linesOf(fields: Field[]): Set<number> {
  return new Set(
    fields.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, n) => start + n)),
  );
}

function onlyValue(fields: Field[]): string | undefined {
  const [first] = fields;
  const other = fields.find(({ value }) => value.toLowerCase() !== first?.value.toLowerCase());
  if (other) throw new Error(`it names both "${first?.value}" and "${other.value}"`);
  return first?.value;
}

/** The text less its fields, the rules around them, and a code fence around those or around the whole. */
function bodyOf(lines: string[], header: Field[], block: Block | undefined): string {
  // Words after a value may be all that the note has to say.
  const dropped = linesOf(
    header.filter((field) => !isStop(field) || !/\w.*\s.*\w/.test(afterKey(lines, field))),
  );
  let [top, bottom] = [block?.start ?? header[0]?.start, block?.end ?? (header.at(-1)?.end ?? 0) - 1];
  if (top === undefined) return lines.join('\n');
  if (!block && RULE.test(lines[top - 1] ?? '')) dropped.add(--top);
  if (!block && RULE.test(lines[bottom + 1] ?? '')) dropped.add(++bottom);
  if (block) dropped.add(top).add(bottom);
  if (CODE_FENCE.test(lines[top - 1] ?? '')) {
    const closing = CODE_FENCE.test(lines[bottom + 1] ?? '')
      ? bottom + 1
      : lines.findLastIndex((line) => CODE_FENCE.test(line));
    dropped.add(top - 1).add(closing);
  }
  return lines
    .filter((_, index) => !dropped.has(index))
    .join('\n')
    .trim();
}

function afterKey(lines: string[], { start, end }: Field): string {
  return (end > start + 1 ? lines[end - 1] : FIELD.exec(lines[start] ?? '')?.[2])?.slice(0, 500) ?? '';
}
