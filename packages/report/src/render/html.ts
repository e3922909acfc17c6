import handlebars from 'handlebars';
import { comparisonView } from '../comparisons/view.ts';
import { type Entry, type EntryStatus, type Excerpt, pathTo, type Report, settledEntries } from '../model.ts';
import { PAGE, PARTIALS } from './page-template.ts';
import { pictureEmbedder } from './pictures.ts';
import { firstLine, printable } from './text.ts';

/** Each status has a sign and words as well as a colour. */
const LOOKS: Record<EntryStatus, { sign: string; words: string }> = {
  passed: { sign: '✓', words: 'passed' },
  failed: { sign: '✕', words: 'failed' },
  tolerated: { sign: '!', words: 'failed, and the run went on' },
  skipped: { sign: '–', words: 'skipped' },
  running: { sign: '…', words: 'unfinished' },
  repair: { sign: '↻', words: 'repair' },
};

const CHANGES: Record<string, string> = { '+': 'added', '-': 'removed' };

/** One page that needs no script and no other file. */
export function renderHtml(report: Report): string {
  const entries = settledEntries(report);
  const embed = pictureEmbedder();
  const percent = (ms: number): string =>
    Math.min(100, Math.max(0, (100 * ms) / Math.max(1, report.durationMs))).toFixed(2);
  const evidence = ({ message = '', excerpts = [], pictures = [] }: Partial<Entry>): object => ({
    message: printable(message),
    excerpts: excerpts.map(excerptView),
    pictures: pictures.map(embed),
  });
  const row = (entry: Entry, depth: number): object => {
    const { status, excerpts = [], pictures = [], children = [] } = entry;
    // A short reason goes in the row. An entry whose part failed leaves the details to that part.
    const isBrief = status === 'skipped' || children.some((child) => child.status === status);
    const message = isBrief ? undefined : entry.message;
    return {
      ...evidence({ ...entry, message }),
      ...LOOKS[status],
      status,
      depth,
      name: firstLine(entry.name),
      note: [entry.note, isBrief && entry.message]
        .flatMap((text) => (text ? firstLine(text) : []))
        .join('; '),
      duration: status === 'skipped' ? '' : formatDuration(entry.durationMs),
      left: percent(entry.startMs),
      width: percent(entry.durationMs),
      unfolds: Boolean(message) || excerpts.length + pictures.length + children.length > 0,
      isOpen: children.length > 0 && status !== 'passed' && status !== 'skipped',
      children: children.map((child) => row(child, depth + 1)),
    };
  };

  const path = pathTo(report.verdict === 'passed' ? 'tolerated' : 'failed', entries);
  const cause = path.at(-1);
  const view = {
    title: firstLine(report.title),
    verdict: report.verdict,
    summary: firstLine(report.message),
    facts: Object.entries({
      Started: `${report.startedAt.toISOString().slice(0, 19).replace('T', ' ')} UTC`,
      Took: formatDuration(report.durationMs),
      ...report.facts,
    }).flatMap(([name, value]) => (value ? [{ name, value: firstLine(value) }] : [])),
    caveats: report.caveats?.map(firstLine),
    // It comes first here too, so that its pictures are the last to be left out.
    failure: cause && {
      ...evidence(cause),
      status: cause.status,
      heading: cause.status === 'failed' ? 'What failed' : 'A failure that the run got past',
      place: path.map(({ name }) => firstLine(name)).join(' › '),
    },
    comparisons: report.comparisons?.map((kept) => comparisonView(kept, embed)),
    children: entries.map((entry) => row(entry, 0)),
    rest: evidence({ excerpts: report.excerpts, pictures: report.pictures }),
  };
  return fillTemplate(PAGE, view);
}

export function fillTemplate(page: string, view: object): string {
  const engine = handlebars.create();
  // Indenting a partial would indent the text of its logs too.
  const compile = (source: string): HandlebarsTemplateDelegate =>
    engine.compile(source, { preventIndent: true });
  for (const [name, source] of Object.entries(PARTIALS)) engine.registerPartial(name, compile(source));
  return compile(page)(view);
}

function excerptView({ title, text, isDiff }: Excerpt): object {
  const shown = printable(text);
  if (!isDiff) return { title, text: shown };
  return { title, lines: shown.split('\n').map((line) => ({ line, change: CHANGES[line.charAt(0)] })) };
}

function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.floor(ms)} ms`;
  if (ms < 60_000) return `${(Math.floor(ms / 100) / 10).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60
    ? `${minutes} min ${Math.floor(ms / 1000) % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
