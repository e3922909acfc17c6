import { AutomationError, isRecord, messageOf, readTextFile } from '@terminator-kit/core';
import { patternLines } from '@terminator-kit/job-model';
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import validRange from 'semver/ranges/valid.js';
import { parse } from 'smol-toml';
import type { SetUp, Tool, Wanted } from './tool.ts';

/** The versions that a step asks for, the default one last. With none, any will do. */
export function wantedVersions(tool: Tool, setUp: SetUp): Wanted[] {
  const { [`${tool.name}-version`]: given = '', [`${tool.name}-version-file`]: named } = setUp.inputs;
  const file = named?.trim() || tool.defaultVersionFile;
  let texts = patternLines([given]);
  if (texts.length === 0 && file !== undefined) {
    const path = resolve(setUp.workspace, file);
    if (named || existsSync(path)) texts = tool.versionsIn?.(path, setUp) ?? versionsInFile(tool, path);
  }
  if (texts.length === 0) return [{ text: '', range: '*' }];
  return texts.map((text) => {
    const { range, behindNewest } = tool.understand?.(text) ?? { range: text };
    return { text, behindNewest, range: (range !== undefined && validRange(range)) || undefined };
  });
}

function versionsInFile({ name, aliases = [] }: Tool, path: string): string[] {
  const names = [name, ...aliases];
  if (path.endsWith('.toml')) {
    const file = readToml(path);
    return names.flatMap((one) => [...textAt(file, `tools.${one}`), ...textAt(file, `tools.${one}.version`)]);
  }
  const lines = patternLines([readTextFile(path).replace(/\s#.*/g, '')]);
  const tagged = lines.map((line) => line.split(/\s+/)).find(([first = '']) => names.includes(first));
  if (tagged || basename(path) === '.tool-versions') return tagged?.slice(1, 2) ?? [];
  // Version managers put the default first.
  return lines.filter((line) => !/^\w+=/.test(line)).reverse();
}

export function readToml(path: string): unknown {
  const text = readTextFile(path);
  try {
    return parse(text);
  } catch (error) {
    throw new AutomationError('InvalidFile', `${path} is not TOML: ${messageOf(error)}`);
  }
}

export function textAt(document: unknown, dottedPath: string): string[] {
  const value = dottedPath
    .split('.')
    .reduce((holder, key) => (isRecord(holder) ? holder[key] : undefined), document);
  return typeof value === 'string' ? [value] : [];
}
