import {
  AutomationError,
  type DataPath,
  decodeText,
  encodeLike,
  formatPosition,
  isRecord,
  type Position,
  readBytes,
  replaceFile,
  replaceScalars,
} from '@terminator-kit/core';
import { splitAtLastLink } from '@terminator-kit/selector';
import { outcomeOfRun } from './outcome.ts';
import type { Step, ToolStep } from './plan/plan.ts';
import { withoutComments } from './plan/source.ts';
import type { PreparedSequence } from './prepare.ts';
import type { RunRecord, StepRecord } from './run/records.ts';

const NAMED_SELECTOR = /^\$?\{\{\s*selectors\.([\w-]+)\s*\}\}$/;

/** What a tool says of how it found its element. */
interface Finding {
  selector_used?: string;
  fallback?: { index: number; last_link?: string };
  verification_waived?: boolean;
}

/** A selector in the file, and what each of its uses would put there, or why it would not. */
interface Slot {
  at: Position;
  from: string;
  wishes: Set<string>;
  refusal?: string;
}

export function requireUpdatable({ source }: PreparedSequence): string {
  if (source.file !== undefined && !/\.[cm]?[jt]s$/.test(source.file)) return source.file;
  throw new AutomationError('InvalidArgument', '--update needs a YAML or JSON sequence in a local file');
}

/** Where a successful run needed a fallback, puts what it found in the selector's place. Gives a line on each. */
export async function updateSelectors(prepared: PreparedSequence, record: RunRecord): Promise<string[]> {
  const file = requireUpdatable(prepared);
  const slots = new Map<string, Slot>();
  for (const [step, finding] of findings(prepared.plan.steps, record.results))
    note(slots, step, finding, prepared);
  const stale = [...slots.values()].filter(
    ({ from, wishes, refusal }) => refusal || [...wishes].some((one) => one !== from),
  );
  if (stale.length === 0) return [];
  if (outcomeOfRun(record).verdict !== 'success')
    return [`${file} is not updated: the run failed, so a fallback may have found the wrong element.`];
  const judged = stale.map(({ at, from, wishes: [to = from, other], refusal }) => ({
    at,
    from,
    to,
    refusal: refusal ?? (other === undefined ? undefined : 'its uses found different elements'),
  }));
  const edits = judged.filter(({ refusal }) => !refusal);
  if (edits.length > 0) {
    const bytes = readBytes(file);
    const text = decodeText(bytes, file);
    const updated = replaceScalars(text, edits, await withoutComments(text));
    if (updated === undefined) return [`${file} is not updated: it was edited during the run.`];
    replaceFile(file, encodeLike(bytes, updated));
  }
  return judged.map(({ at, from, to, refusal }) =>
    prepared.secrets.mask(
      `${formatPosition(at)}: ${refusal ? `not updated, since ${refusal}.` : `updated\n  - ${from}\n  + ${to}`}`,
    ),
  );
}

function* findings(steps: readonly Step[], results: readonly StepRecord[]): Generator<[ToolStep, Finding]> {
  for (const { index, status, result, results: inner = [] } of results) {
    const step = steps[index];
    const reply = result?.content[0] as (Finding & Partial<RunRecord>) | undefined;
    if (step?.kind === 'group') yield* findings(step.steps, inner);
    else if (step?.inner) yield* findings(step.inner.steps, reply?.results ?? []);
    else if (step && status === 'success' && reply?.selector_used !== undefined) yield [step, reply];
  }
}

function note(slots: Map<string, Slot>, step: ToolStep, finding: Finding, prepared: PreparedSequence): void {
  const { selector, fallback_selectors: fallbacks } = step.arguments;
  const { fields, locate } = prepared.source;
  if (typeof selector !== 'string') return;
  const name = NAMED_SELECTOR.exec(selector)?.[1];
  const isNamed = name !== undefined && isRecord(fields.selectors) && Object.hasOwn(fields.selectors, name);
  const holder = step.path.reduce<unknown>(
    (outer, key) => (outer as Record<string, unknown> | undefined)?.[key],
    fields,
  );
  const isStray = isRecord(holder) && Object.hasOwn(holder, 'selector');
  const path: DataPath = isNamed
    ? ['selectors', name]
    : [...step.path, ...(isStray ? [] : ['arguments']), 'selector'];
  const from = isNamed ? String((fields.selectors as Record<string, unknown>)[name]) : selector;
  const at = locate(path);
  if (!at) return;
  const slot = slots.get(formatPosition(at)) ?? { at, from, wishes: new Set() };
  slots.set(formatPosition(at), slot);
  if (!finding.fallback) return void slot.wishes.add(from);
  const used: unknown = Array.isArray(fallbacks) ? fallbacks[finding.fallback.index] : undefined;
  if (from.includes('{{')) slot.refusal = 'it holds a variable';
  else if (finding.verification_waived) slot.refusal = "the step's check would then fail; change both";
  else if (typeof used !== 'string') slot.refusal = 'its fallback_selectors are not written as a list';
  else if (isNamed && used.includes('{{')) slot.refusal = 'its fallback holds a placeholder';
  else slot.wishes.add(better(used, finding.fallback.last_link, prepared));
}

/** The fallback, ending in the element's present name unless that came from this run's data. */
function better(fallback: string, link: string | undefined, { values }: PreparedSequence): string {
  const [lead, last] = splitAtLastLink(fallback);
  const inputs = Object.values({ ...values.defaults, ...values.inputs }).filter(
    (value) => typeof value === 'string',
  );
  const isData = (text: string): boolean =>
    /\{\{|\*\*\*/.test(text) || inputs.some((value) => value.length > 2 && text.includes(value));
  return link === undefined || last.includes('{{') || isData(link) ? fallback : lead + link;
}
