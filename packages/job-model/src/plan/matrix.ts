import { AutomationError, isRecord, shorten } from '@terminator-kit/core';
import { looselyEqual, toText } from '../expressions/evaluate.ts';

const MAX_LEGS = 256;
/** Before `exclude` is applied. */
const MAX_COMBINATIONS = 65_536;
const MAX_TITLE_LENGTH = 100;

type Values = Record<string, unknown>;

export interface Leg {
  /** The values that tell it from the other legs, such as `20, linux`. */
  title: string;
  values: Values;
}

function refuse(fault: string): never {
  throw new AutomationError('InvalidFile', `The matrix ${fault}`);
}

/** The legs of a matrix whose expressions have been resolved, in GitHub's order. */
export function expandMatrix(matrix: unknown): Leg[] {
  if (!isRecord(matrix)) refuse(`must be a map, but is ${JSON.stringify(matrix)}`);
  const { include = [], exclude = [], ...vectors } = matrix;
  const isVector = ([key]: [string, unknown]): boolean => valueAt(vectors, key) !== undefined;
  const exclusions = listOfMaps('exclude', exclude);
  const unknown = exclusions.flatMap((filter) => Object.entries(filter)).find((entry) => !isVector(entry));
  if (unknown) refuse(`has no key "${unknown[0]}" to exclude by`);
  const inclusions = listOfMaps('include', include);
  if (Object.keys(vectors).length === 0 && inclusions.length === 0) refuse('has no values');

  const crossed = combinations(vectors)
    .filter((values) => !exclusions.some((filter) => matches(values, filter)))
    .map((values) => ({ title: titleOf(values), values }));
  checkCount(crossed.length);
  const added = inclusions.flatMap((inclusion) => {
    const filter = Object.fromEntries(Object.entries(inclusion).filter(isVector));
    const extra = Object.fromEntries(Object.entries(inclusion).filter((entry) => !isVector(entry)));
    const extended = crossed.filter(({ values }) => matches(values, filter));
    for (const leg of extended) leg.values = { ...leg.values, ...extra };
    const values = { ...filter, ...extra };
    return extended.length > 0 ? [] : [{ title: titleOf(values), values }];
  });
  checkCount(crossed.length + added.length);
  return withDistinctTitles([...crossed, ...added]);
}

function checkCount(count: number): void {
  if (count > MAX_LEGS) refuse(`gives ${count} jobs, and may give at most ${MAX_LEGS}`);
}

function listOfMaps(key: string, list: unknown): Values[] {
  const isFilled = (item: unknown): item is Values => isRecord(item) && Object.keys(item).length > 0;
  if (Array.isArray(list) && list.every(isFilled)) return list;
  return refuse(`key "${key}" must be a list of maps, none of them empty`);
}

function combinations(vectors: Values): Values[] {
  let all: Values[] = Object.keys(vectors).length > 0 ? [{}] : [];
  for (const [key, vector] of Object.entries(vectors)) {
    if (!Array.isArray(vector) || vector.length === 0) {
      refuse(`key "${key}" must be a list of at least one value, but is ${JSON.stringify(vector)}`);
    }
    if (all.length * vector.length > MAX_COMBINATIONS)
      refuse(`has more than ${MAX_COMBINATIONS} combinations`);
    all = all.flatMap((values) => vector.map((value: unknown) => ({ ...values, [key]: value })));
  }
  return all;
}

/** Every leaf of the filter is compared as `==` would. */
function matches(value: unknown, filter: unknown): boolean {
  if (typeof filter !== 'object' || filter === null) return looselyEqual(value, filter);
  return Object.entries(filter).every(([key, leaf]) => matches(valueAt(value, key), leaf));
}

function valueAt(holder: unknown, key: string): unknown {
  if (typeof holder !== 'object' || holder === null) return undefined;
  return Object.entries(holder).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
}

function titleOf(values: Values): string {
  const leaves = (value: unknown): string[] =>
    typeof value === 'object' && value !== null ? Object.values(value).flatMap(leaves) : [toText(value)];
  const title = leaves(values).filter(Boolean).join(', ').replace(/\s+/g, ' ');
  return shorten(title, MAX_TITLE_LENGTH);
}

function withDistinctTitles(legs: Leg[]): Leg[] {
  const taken = new Set<string>();
  return legs.map((leg) => {
    let { title } = leg;
    for (let count = 2; taken.has(title); count++) title = `${leg.title} #${count}`;
    taken.add(title);
    return { ...leg, title };
  });
}
