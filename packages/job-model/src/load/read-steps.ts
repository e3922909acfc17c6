import type { DataPath } from '@terminator-kit/core';
import { COMMON_STEP_KEYS } from '../model/schema.ts';
import type { StepSyntax, StepSyntaxes } from '../model/step-syntax.ts';
import type { CommonKeys, Step, WrittenStep } from '../model/step.ts';

/** A loaded step with where it came from, which only the checks need. */
export interface PlacedStep {
  step: Step;
  written: WrittenStep;
  /** Absent when it has no marker. */
  syntax: StepSyntax | undefined;
  at: DataPath;
  inGroup: boolean;
  /** Its keys that list other steps. */
  memberKeys: string[];
}

/**
 * The one place that decides a step's kind. `placed` also has the members of groups, each after its group.
 * A step of no kind or of two is read all the same, so that one pass can report every fault of the file.
 */
export function readSteps(
  kinds: StepSyntaxes,
  list: readonly WrittenStep[],
  listAt: DataPath,
  inGroup = false,
): { steps: Step[]; placed: PlacedStep[] } {
  const read = list.map((written, index) => {
    const at = [...listAt, index];
    const [kind = '', syntax] =
      Object.entries(kinds).find(([, one]) => markersIn(written, one).length > 0) ?? [];
    const memberKeys: string[] = [];
    const members: PlacedStep[][] = [];
    const own = syntax?.read(written, (key) => {
      const { steps, placed } = readSteps(kinds, written[key] as WrittenStep[], [...at, key], true);
      memberKeys.push(key);
      members.push(placed);
      return steps;
    });
    const label = String(written.name ?? (own && syntax?.label?.(own)) ?? `step ${index + 1}`);
    const step = { ...commonKeysOf(written), ...own, kind, label };
    return { step, placed: [{ step, written, syntax, at, inGroup, memberKeys }, ...members.flat()] };
  });
  return { steps: read.map(({ step }) => step), placed: read.flatMap(({ placed }) => placed) };
}

/** What keeps the step from being of exactly one kind. */
export function kindFault(kinds: StepSyntaxes, written: WrittenStep): string | undefined {
  const syntaxes = Object.values(kinds);
  const found = syntaxes.map((syntax) => markersIn(written, syntax)).filter((keys) => keys.length > 0);
  if (found.length > 1) return `cannot have both ${found.flat().join(' and ')}`;
  if (found.length === 1) return undefined;
  const all = syntaxes.flatMap(({ markers }) => markers);
  return `needs one of ${all.slice(0, -1).join(', ')} or ${all.at(-1)}`;
}

/** The step's scripts and runner maps. */
export function scriptsOf({ written, syntax, at }: PlacedStep): { script: unknown; at: DataPath }[] {
  return (syntax?.scriptKeys ?? []).map((key) => ({ script: written[key], at: [...at, key] }));
}

function markersIn(written: WrittenStep, { markers }: StepSyntax): string[] {
  return markers.filter((key) => written[key] !== undefined);
}

function commonKeysOf(written: WrittenStep): CommonKeys {
  return Object.fromEntries(Object.entries(written).filter(([key]) => Object.hasOwn(COMMON_STEP_KEYS, key)));
}
