// Part of `npm run lint`. The linters' own checks pass over circles that only types close.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

const files = globSync(process.argv.slice(2), { exclude: ['**/node_modules', '**/fixtures'] });
const imports = new Map(
  files.map((file) => {
    const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
    const relative = importedFiles.filter(({ fileName }) => fileName.startsWith('.'));
    return [file, relative.map(({ fileName }) => join(dirname(file), fileName))];
  }),
);

const done = new Set<string>();
function visit(file: string, chain: string[]): void {
  if (chain.includes(file)) {
    console.error(`Import circle: ${[...chain.slice(chain.indexOf(file)), file].join(' → ')}`);
    process.exitCode = 1;
  } else if (!done.has(file)) {
    for (const next of new Set(imports.get(file))) visit(next, [...chain, file]);
    done.add(file);
  }
}
for (const file of files) visit(file, []);
