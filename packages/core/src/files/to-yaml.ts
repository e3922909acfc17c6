import { stringify } from 'yaml';

/** YAML for a person to read and edit: no folded lines, and no aliases. */
export function toYaml(value: unknown): string {
  return stringify(value, { lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false });
}
