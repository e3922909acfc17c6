import {
  AutomationError,
  isFile,
  isRecord,
  parseYaml,
  patternForAny,
  type Progress,
  readTextFile,
} from '@terminator-kit/core';
import { loadSource, type WorkflowFile } from '@terminator-kit/workflow';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { FilePlaces } from './pack-files.ts';

// An absolute path, or one that leads to nothing here, is left for the worker to find among its own files.

const SCRIPT_KEYS = ['script_file', 'script_file_path', 'javascript_file_path'];
const MODULE_ENDINGS = ['', '.js', '.json', '.ts', '/index.js', '/index.ts'];
const PROJECT_FILE = /^(?:package(?:-lock)?|tsconfig.*)\.json$/;
const JAVASCRIPT_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?['"](\.\.?\/[^'"\n]+)['"]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from|import)[ \t]+([\w.]+)/gm;

export function addJobImports(file: string, places: FilePlaces): void {
  if (places.has(file)) return;
  places.set(file, file);
  const { value } = parseYaml(readTextFile(file), file);
  for (const name of [isRecord(value) ? (value.imports ?? []) : []].flat().map(String)) {
    if (!isAbsolute(name)) addJobImports(resolve(dirname(file), name), places);
  }
}

/** Adds the sequence at `source` with its scripts and the sequences that it calls. */
export async function addSequenceImports(
  place: string,
  source: string,
  places: FilePlaces,
  progress: Progress,
): Promise<void> {
  if (places.has(place)) return;
  places.set(place, source);
  const { fields, workflow } = await loadSource({ url: source }, progress);
  if (workflow) return addWorkflowFiles(workflow, places);
  refuseWrittenSecrets(fields, source);
  const base = typeof fields.scripts_base_path === 'string' ? fields.scripts_base_path : '.';
  /** In the order that a run looks. What only this process's directory holds is put beside the sequence. */
  const locate = (
    name: unknown,
    folders: string[],
    isThere = isFile,
  ): [place: string, source: string] | undefined => {
    if (typeof name !== 'string' || isAbsolute(name)) return undefined;
    const path = name.replaceAll('\\', '/');
    return [
      ...folders.map((folder) => [place, source].map((file) => resolve(dirname(file), folder, path))),
      [resolve(dirname(place), path), resolve(path)],
    ].find(([, candidate = '']) => isThere(candidate)) as [string, string] | undefined;
  };
  for (const map of mapsIn(fields)) {
    for (const key of SCRIPT_KEYS) {
      const script = locate(map[key], isAbsolute(base) ? ['.'] : [base, '.']);
      if (script) addScript(...script, places);
    }
    const { tool_name: tool, arguments: args } = map;
    if (!String(tool).endsWith('execute_sequence') || !isRecord(args) || typeof args.url !== 'string')
      continue;
    const called = locate(args.url.replace(/^file:\/\//i, ''), ['.'], existsSync);
    if (called) await addSequenceImports(...called, places, progress);
  }
}

/** What a TypeScript workflow imports, and what says how. The worker installs its packages. */
function addWorkflowFiles({ files, project, variables }: WorkflowFile, places: FilePlaces): void {
  // A sequence that calls it may have named its folder.
  for (const named of [project.folder, project.entry]) places.delete(named);
  // This also finds a file that only a step imports.
  for (const file of files) addScript(file, file, places);
  for (const name of readdirSync(project.folder).filter((one) => PROJECT_FILE.test(one)))
    places.set(join(project.folder, name), join(project.folder, name));
  for (const [name, variable] of Object.entries(variables)) {
    if (!isRecord(variable) || variable.secret !== true || !variable.default) continue;
    const literal = new RegExp(`["'\`]${patternForAny([String(variable.default)])}["'\`]`);
    const holder = files.find((file) => literal.test(readTextFile(file)));
    if (holder) throw secretGiven(name, holder);
  }
}

function addScript(place: string, source: string, places: FilePlaces): void {
  if (places.has(place)) return;
  places.set(place, source);
  const named = (pattern: RegExp): string[] =>
    [...readTextFile(source).matchAll(pattern)].map(([, name = '']) => name);
  const candidates = source.endsWith('.py')
    ? named(PYTHON_IMPORT).map((name) => `./${name.replaceAll('.', '/')}.py`)
    : named(JAVASCRIPT_IMPORT).flatMap((name) => MODULE_ENDINGS.map((ending) => name + ending));
  for (const name of candidates) {
    const imported = resolve(dirname(source), name);
    if (isFile(imported)) addScript(resolve(dirname(place), name), imported, places);
  }
}

function refuseWrittenSecrets(fields: Record<string, unknown>, file: string): void {
  for (const { variables, inputs } of mapsIn(fields)) {
    for (const [name, variable] of Object.entries(isRecord(variables) ? variables : {})) {
      if (!isRecord(variable) || variable.secret !== true) continue;
      const written = [variable.default, isRecord(inputs) ? inputs[name] : undefined];
      if (written.some((value) => value != null && value !== '' && !/^\$?\{\{.*\}\}$/.test(String(value))))
        throw secretGiven(name, file);
    }
  }
}

export function secretGiven(name: string, where: string): AutomationError {
  return new AutomationError(
    'InvalidArgument',
    `${where} gives the secret "${name}" a value, which Temporal's history would keep`,
    { hint: "Remove it. Set it in the workers' environment, and name it with --secret or from_env." },
  );
}

function* mapsIn(value: unknown): Generator<Record<string, unknown>> {
  if (typeof value !== 'object' || value === null) return;
  if (isRecord(value)) yield value;
  for (const part of Object.values(value)) yield* mapsIn(part);
}
