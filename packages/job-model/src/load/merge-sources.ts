import {
  didYouMean,
  isRecord,
  messageOf,
  parseYaml,
  type Position,
  readTextFile,
} from '@terminator-kit/core';
import { dirname, resolve } from 'node:path';
import type { Findings } from './findings.ts';
import type { JobDefinition, WorkflowFile } from '../model/file.ts';
import { own, toList } from '../model/values.ts';

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MAX_CHAIN = 32;

type Document = Record<string, unknown>;

/** The file merged over everything it imports, or undefined when any of them is unreadable. */
export function readWithImports(path: string, findings: Findings): Document | undefined {
  const loaded = new Map<string, Document | undefined>();

  const load = (file: string, chain: string[], importedAt?: Position): Document | undefined => {
    const fail = (code: string, message: string, position = importedAt): undefined =>
      void findings.add({
        level: 'error',
        code,
        message,
        position,
        location: importedAt ? 'imports' : 'workflow',
      });
    if (chain.includes(file))
      return fail('import-cycle', `Imports form a cycle: ${[...chain, file].join(' → ')}`);
    if (chain.length > MAX_CHAIN) return fail('import-depth', `Imports nest deeper than ${MAX_CHAIN} files.`);
    if (loaded.has(file)) return loaded.get(file);
    loaded.set(file, undefined);

    let text: string;
    try {
      text = readTextFile(file, MAX_FILE_BYTES);
    } catch (error) {
      return fail(importedAt ? 'import-missing' : 'unreadable', messageOf(error));
    }
    const source = parseYaml(text, file);
    for (const { message, position } of source.diagnostics) fail('yaml', message, position);
    if (source.diagnostics.length > 0) return undefined;
    findings.adopt(source);
    findings.sources.push(file);
    const document = source.value ?? {};
    if (!isRecord(document))
      return fail('schema', 'The file must hold a map of keys.', source.positionOf([]));

    const fragments = toList(document.imports).map((name, index) => {
      const at = source.positionOf(['imports', index]);
      if (typeof name !== 'string') return fail('schema', 'An import must be the path of a file.', at);
      return load(resolve(dirname(file), name), [...chain, file], at);
    });
    if (fragments.includes(undefined)) return undefined;
    const merged = [...fragments, document].reduce((under, over) => findings.merge(under, over));
    loaded.set(file, merged);
    return merged;
  };
  return load(path, []);
}

/** Replaces each job and block that has `extends` with the merged whole. */
export function applyTemplates(file: WorkflowFile, findings: Findings): void {
  const resolved = new Map<JobDefinition, JobDefinition>();

  const extend = (job: JobDefinition, at: string[], chain: JobDefinition[]): JobDefinition => {
    if (job.extends === undefined) return job;
    const known = resolved.get(job);
    if (known) return known;
    const parents = toList(job.extends).map((name, index): JobDefinition => {
      const template = own(file.templates, name);
      const parent = template ?? own(file.jobs, name);
      const fail = (message: string): JobDefinition => {
        findings.error('extends', [...at, 'extends', index], message);
        return {};
      };
      if (!parent) {
        const hint = didYouMean(name, Object.keys({ ...file.templates, ...file.jobs }));
        return fail(`There is no template or job "${name}" to extend.${hint}`);
      }
      if (parent === job || chain.includes(parent)) return fail(`Extending "${name}" forms a cycle.`);
      if (chain.length > MAX_CHAIN) return fail(`"extends" nests deeper than ${MAX_CHAIN} levels.`);
      return extend(parent, [template ? 'templates' : 'jobs', name], [...chain, job]);
    });
    const merged = [...parents, job].reduce((under, over) => findings.merge(under, over), {});
    resolved.set(job, merged);
    return merged;
  };

  const jobs = Object.entries(file.jobs).map(([id, job]) => [id, extend(job, ['jobs', id], [])] as const);
  for (const name of ['pre', 'post', 'repair'] as const) {
    const block = file[name];
    if (block && !Array.isArray(block)) file[name] = extend(block, [name], []);
  }
  for (const [id, job] of jobs) {
    if (id.startsWith('.')) Reflect.deleteProperty(file.jobs, id);
    else file.jobs[id] = job;
  }
}
