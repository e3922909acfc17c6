import { type DataPath, type Diagnostic, isRecord, type YamlSource } from '@terminator-kit/core';

export interface Finding extends Diagnostic {
  code: string;
  /** The place in words, such as `jobs.build › Compile`. */
  location: string;
}

/** Where a value was written. */
interface Origin {
  source: YamlSource;
  path: DataPath;
}

/** Collects faults, and remembers through every merge which file and line each value came from. */
export class Findings {
  readonly #found = new Map<string, Finding>();
  readonly #origins = new WeakMap<object, Map<string, Origin>>();
  readonly #file: string;
  /** The merged document that paths lead into. */
  root: unknown;
  /** The files that were read. */
  readonly sources: string[] = [];

  constructor(file: string) {
    this.#file = file;
  }

  get list(): Finding[] {
    return [...this.#found.values()];
  }

  get hasErrors(): boolean {
    return this.list.some(({ level }) => level === 'error');
  }

  add(finding: Finding): void {
    // A template's fault is met again in each job that extends it.
    const key = JSON.stringify([finding.position, finding.message]);
    if (!this.#found.has(key)) this.#found.set(key, finding);
  }

  error(code: string, path: DataPath, message: string, part?: 'key'): void {
    this.add({ level: 'error', code, message, ...this.#place(path, part) });
  }

  warn(code: string, path: DataPath, message: string, part?: 'key'): void {
    this.add({ level: 'warning', code, message, ...this.#place(path, part) });
  }

  /** Turns these warnings into errors. */
  escalate(applies: (finding: Finding) => boolean): void {
    for (const finding of this.list.filter(applies)) finding.level = 'error';
  }

  /** Notes the origin of every value. */
  adopt(source: YamlSource, value = source.value, path: DataPath = []): void {
    if (typeof value !== 'object' || value === null) return;
    const origins = new Map(Object.keys(value).map((key) => [key, { source, path: [...path, key] }]));
    this.#origins.set(value, origins);
    for (const [key, origin] of origins) this.adopt(source, Reflect.get(value, key), origin.path);
  }

  /** How a number was typed, if printing it would give something else. */
  spellingOf(holder: object, key: string): string | undefined {
    const origin = this.#origins.get(holder)?.get(key);
    return origin?.source.spellingAt(origin.path);
  }

  /** Maps merge deeply; anything else in `over` replaces what is in `under`. */
  merge<T>(under: unknown, over: T): T {
    if (!isRecord(under) || !isRecord(over)) return over;
    const entries = new Map(Object.entries(under));
    for (const [key, value] of Object.entries(over)) entries.set(key, this.merge(entries.get(key), value));
    const merged = Object.fromEntries(entries);
    this.#origins.set(merged, new Map([under, over].flatMap((map) => [...(this.#origins.get(map) ?? [])])));
    return merged as T;
  }

  #place(path: DataPath, part: 'key' | 'value' = 'value'): Pick<Finding, 'position' | 'location'> {
    let value = this.root;
    let origin: Origin | undefined;
    const keys: string[] = [];
    const labels: string[] = [];
    for (const [depth, key] of path.entries()) {
      if (typeof value !== 'object' || value === null) break;
      origin = this.#origins.get(value)?.get(String(key)) ?? origin;
      const inStepList = Array.isArray(value) && STEP_LISTS.test(String(path[depth - 1]));
      value = (value as Record<string, unknown>)[key];
      const step = isRecord(value) ? value : {};
      if (inStepList) labels.push(String(step.name ?? step.uses ?? `step ${Number(key) + 1}`));
      else if (labels.length === 0 && key !== 'steps' && keys.length < 2) keys.push(String(key));
    }
    return {
      position: origin?.source.positionOf(origin.path, part) ?? { file: this.#file, line: 1, column: 1 },
      location: [keys.join('.') || 'workflow', ...labels].join(' › '),
    };
  }
}

const STEP_LISTS = /^(steps|parallel|pre|post|repair|after[A-Z]\w+)$/;
