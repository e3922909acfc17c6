import { AutomationError, isFile, messageOf, type ToolCall } from '@terminator-kit/core';
import { resolve } from 'node:path';

/** Looks in `firstFolder`, the sequence's `scripts_base_path`, the sequence's folder, then the current one. */
export function findScriptFile(path: string, call: ToolCall, firstFolder?: string): string {
  const folders = [firstFolder, call.sequence?.scriptsBasePath, call.directory, process.cwd()];
  // Files written on Windows name their scripts with backslashes.
  const spellings = [path, path.replaceAll('\\', '/')];
  const attempts = [
    ...new Set(folders.flatMap((folder) => (folder ? spellings.map((name) => resolve(folder, name)) : []))),
  ];
  const found = attempts.find(isFile);
  if (found) return found;
  throw new AutomationError('NotFound', `The script ${path} was not found. Tried: ${attempts.join(', ')}`, {
    data: { resolution_attempts: attempts },
  });
}

export function usesImports(code: string): boolean {
  return /\bimport\s*[\w{*('"]|^[ \t]*export\s/m.test(code);
}

/** Gives JavaScript with every line where it was. With `imports`, they become calls of `require`. */
export async function stripTypes(code: string, { typed = true, imports = false } = {}): Promise<string> {
  const { transform } = (await import('sucrase')).default;
  try {
    const transforms = [...(typed ? ['typescript' as const] : []), ...(imports ? ['imports' as const] : [])];
    return transform(code, { transforms, disableESTransforms: true }).code;
  } catch (error) {
    throw new AutomationError('ScriptFailed', `SyntaxError: ${messageOf(error)}`);
  }
}
