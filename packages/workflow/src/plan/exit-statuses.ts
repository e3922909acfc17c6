import { placeholdersIn } from '../language/template.ts';
import { mapLeaves } from '../language/values.ts';
import type { Plan, Step } from './plan.ts';
import { allSteps } from './read-plan.ts';

const WORD = /(?<![\w-])exit_status\b/;
/** The name alone or in `env`, where it is that of the latest command. */
const LATEST = /(?:\benv(?:\??\.|\[["']|\.get\(["'])|(?<![\w.-]|\[["']|\.get\(["']))exit_status\b/;
/** JavaScript's and Python's. After a quote on its line, the mark may be part of a string. */
const LINE_COMMENT = /^((?:[^'"`\n]*?[ \t])??)(?:\/\/|#).*/gm;
const BLOCK_COMMENT = /^[ \t]*\/\*[^]*?(?:\*\/|(?![^]))/gm;

export function isShellStep(step: Step): boolean {
  return step.kind === 'tool' && step.tool === 'run_command' && step.arguments.engine == null;
}

/** Tells whether a sequence goes on to read a shell step's exit status, and so has taken on judging it. */
export function statusReaders(plan: Plan, readScript: (path: string) => string): (step: Step) => boolean {
  let read: Set<Step> | undefined;
  return (step) => (read ??= stepsRead(plan, readScript)).has(step);
}

function stepsRead({ steps, route, parser }: Plan, readScript: (path: string) => string): Set<Step> {
  const scriptIn = (path: unknown): string => {
    try {
      return typeof path === 'string' ? readScript(path) : '';
    } catch {
      // Its own step will say that it is missing.
      return '';
    }
  };
  const all = allSteps(steps);
  const mainCount = allSteps(steps.slice(0, route.mainCount)).length;
  const { source } = parser ?? {};
  const parserText = source ? codeOf('code' in source ? source.code : scriptIn(source.file)) : '';
  const before = new Map(all.map((step) => [step, textOf(step, scriptIn)]));
  const after = (step: Step): string => step.jumps.map(({ condition }) => condition.text).join('\n');
  const byId = new Map(all.map((step) => [step.id, step]));
  const read = new Set<Step>();

  const latestReaders = new Map<string, number>();
  const readers = [...all.map((step) => `${before.get(step)}\n${after(step)}`), parserText];
  for (const [index, text] of readers.entries()) {
    for (const id of WORD.test(text) ? idsRead(text) : []) {
      const step = byId.get(id);
      // A step must fail for its troubleshooting to be reached at all.
      if (step?.fallbackId === undefined || index < mainCount) latestReaders.set(id, index);
    }
  }
  /** The shell steps that `exit_status` may come from at this point. */
  let latest: Step[] = [];
  const note = (text = ''): void => {
    if (LATEST.test(text)) for (const step of latest.splice(0)) read.add(step);
  };
  for (const [index, step] of all.entries()) {
    if (index === mainCount) {
      note(parserText);
      latest = [];
    }
    note(before.get(step));
    if (isShellStep(step)) {
      if (!step.condition) latest = [];
      latest.push(step);
      if (step.id !== undefined && (latestReaders.get(step.id) ?? -1) >= index) read.add(step);
    }
    note(after(step));
    for (const { toId } of step.jumps) note(before.get(byId.get(toId) as Step));
  }
  note(parserText);
  return read;
}

/** Where a text names the status by its path, that says whose. A script may reach it by any way. */
function idsRead(text: string): string[] {
  const named = [...text.matchAll(/([\p{L}\p{N}_-]+)_result(?:\[0\])?\??(?:\.|\[["'])exit_status\b/gu)];
  const indirect =
    text.match(
      /(?<!\benv\??)(?:\.|\[["']|\.get\(["'])exit_status\b|\{[^{}]*\bexit_status\b[^{}]*\}\s*=[^=]/g,
    ) ?? [];
  const found = indirect.length > named.length ? [...text.matchAll(/([\p{L}\p{N}_-]+)_result\b/gu)] : named;
  return found.map(([, id = '']) => id);
}

/** All that can read the env before the step has run. */
function textOf(step: Step, scriptIn: (path: unknown) => string): string {
  const texts = [step.condition?.text ?? ''];
  if (step.kind === 'group') return texts.join('');
  if (step.inner) {
    const inner = allSteps(step.inner.steps);
    const first = inner.findIndex(isShellStep);
    texts.push(...inner.slice(0, first < 0 ? undefined : first + 1).map((one) => textOf(one, scriptIn)));
  } else if (isScriptStep(step)) {
    mapLeaves(step.arguments, (leaf) => texts.push(codeOf(String(leaf))));
    texts.push(codeOf(scriptIn(step.arguments.script_file ?? step.arguments.script_file_path)));
  } else texts.push(...placeholdersIn(step.arguments));
  return texts.join('\n');
}

/** A check that has been commented out judges nothing. */
function codeOf(script: string): string {
  return script.replace(BLOCK_COMMENT, '').replace(LINE_COMMENT, '$1');
}

/** A script reads the env by name, and may add any name to it. */
export function isScriptStep(step: Step): boolean {
  if (step.kind === 'group') return false;
  return step.tool === 'run_command'
    ? !isShellStep(step)
    : ['run_javascript', 'execute_browser_script'].includes(step.tool);
}
