import type { DataPath } from '@terminator-kit/core';
import type { SchemaNode } from '../model/schema-nodes.ts';
import { own, toList } from '../model/values.ts';
import type { Findings } from './findings.ts';

/** A number that stands where text will do, and would not be printed as it was typed: `01234`, `3.10`. */
export interface Respelt {
  holder: object;
  path: DataPath;
  number: number;
  spelling: string;
}

/** Turns each of them, in the findings' document, into the text that was typed. */
export function keepSpellings(schema: SchemaNode, findings: Findings): Respelt[] {
  const found: Respelt[] = [];
  const visit = (node: SchemaNode, holder: object, path: DataPath): void => {
    for (const [name, value] of Object.entries(holder) as [string, unknown][]) {
      const key = Array.isArray(holder) ? Number(name) : name;
      const given =
        (Array.isArray(holder) ? node.items : (own(node.properties, name) ?? node.additionalProperties)) ||
        {};
      const inner = schema.definitions?.[given.$ref?.split('/').at(-1) ?? ''] ?? given;
      if (typeof value === 'object' && value !== null) visit(inner, value, [...path, key]);
      if (typeof value !== 'number' || wantsNumber(inner)) continue;
      const spelling = findings.spellingOf(holder, name);
      if (spelling === undefined || (name === 'default' && Reflect.get(holder, 'type') === 'number'))
        continue;
      Reflect.set(holder, key, spelling);
      found.push({ holder, path: [...path, key], number: value, spelling });
    }
  };
  visit(schema, findings.root as object, []);
  return found;
}

function wantsNumber({ type, exclusiveMinimum }: SchemaNode): boolean {
  return exclusiveMinimum !== undefined || (type !== undefined && !toList(type).includes('string'));
}

/** Makes them numbers again, as GitHub has them, and says so. */
export function readAsGitHub(respelt: Respelt[], findings: Findings): void {
  for (const { holder, path, number, spelling } of respelt) {
    Reflect.set(holder, path.at(-1) ?? '', number);
    const message = `${spelling} is read as the number ${number}, as on GitHub. Put it in quotes to keep it as text.`;
    findings.warn('number-spelling', path, message);
  }
}
