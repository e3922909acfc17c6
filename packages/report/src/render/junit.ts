import handlebars from 'handlebars';
import { type Entry, type Report, settledEntries } from '../model.ts';
import { firstLine, printable } from './text.ts';

const DOCUMENT = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="{{name}}" tests="{{cases.length}}" failures="{{failures}}" errors="0" time="{{time}}">
  <testsuite name="{{name}}" tests="{{cases.length}}" failures="{{failures}}" errors="0" skipped="{{skipped}}" time="{{time}}" timestamp="{{timestamp}}">
    {{#each cases}}
    <testcase classname="{{classname}}" name="{{name}}" time="{{time}}">
      {{#if failed}}
      <failure message="{{summary}}">{{message}}</failure>
      {{/if}}
      {{#if skipped}}
      <skipped message="{{summary}}"/>
      {{/if}}
      {{#if output}}
      <system-out>{{output}}</system-out>
      {{/if}}
    </testcase>
    {{/each}}
  </testsuite>
</testsuites>
`;

interface Case {
  classname: string;
  name: string;
  time: string;
  failed: boolean;
  skipped: boolean;
  summary: string;
  message: string;
  output: string;
}

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

/** A test case for each step. It holds a failure unless the run passed or was skipped as a whole. */
export function renderJunit(report: Report): string {
  const { title, verdict, message, durationMs } = report;
  const cases = casesOf(settledEntries(report), [title]);
  const status = verdict === 'passed' || verdict === 'skipped' ? verdict : 'failed';
  if (cases.length === 0 || (status === 'failed' && !cases.some(({ failed }) => failed)))
    cases.push(caseOf({ name: 'The run', status, message, startMs: 0, durationMs: 0 }, [title]));
  return handlebars.compile(DOCUMENT)({
    name: firstLine(title),
    cases,
    failures: cases.filter(({ failed }) => failed).length,
    skipped: cases.filter(({ skipped }) => skipped).length,
    time: seconds(durationMs),
    timestamp: report.startedAt.toISOString().slice(0, 19),
  });
}

function casesOf(entries: Entry[], ancestors: string[]): Case[] {
  return entries.flatMap((entry) => {
    if (entry.isSuperseded || entry.status === 'repair') return [];
    const inner = casesOf(entry.children ?? [], [...ancestors, entry.name]);
    const failedByItself = entry.status === 'failed' && !inner.some(({ failed }) => failed);
    return inner.length === 0 || failedByItself ? [...inner, caseOf(entry, ancestors)] : inner;
  });
}

function caseOf({ name, status, durationMs, message = '', excerpts = [] }: Entry, ancestors: string[]): Case {
  const texts = excerpts.map(({ title, text }) => `${title}:\n${printable(text)}`);
  if (status === 'tolerated') texts.unshift(`It failed, and the run went on: ${printable(message)}`);
  return {
    classname: ancestors.map(firstLine).join(' / '),
    name: firstLine(name),
    time: seconds(durationMs),
    failed: status === 'failed',
    skipped: status === 'skipped' || status === 'running',
    summary: firstLine(message),
    message: printable(message),
    output: texts.join('\n\n'),
  };
}
