import { cpSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'rollup';
import type TypeScript from 'typescript';
import { copyChecker } from './checker.ts';
import { externalPackages, readManifest, workspaceFiles } from './manifest.ts';

/** Types that an entry takes from another file of ours: two copies of a class with private members do not mix. */
const BORROWED: Record<string, Record<string, string>> = {
  index: { '@terminator-kit/job-tools/public': './jobs.js' },
  workflow: {
    '@terminator-kit/classic': './index.js',
    '@terminator-kit/classic/client': './index.js',
    'zod/v3': './zod/index.js',
  },
};

/** Writes the `types` file of each public entry, with the types of the bundled packages folded in. */
export async function bundleDeclarations(root: string, entries: string[]): Promise<void> {
  const manifest = readManifest(root);
  const wanted = Object.values(manifest.exports ?? {}).flatMap((target) =>
    typeof target === 'object' && target.types ? [basename(target.types, '.d.ts')] : [],
  );
  const sources = entries.filter((file) => wanted.includes(basename(file, '.ts')));
  if (sources.length === 0) return;
  const emitted = join(root, 'node_modules', '.cache', 'declarations');
  await emitDeclarations(root, sources, emitted);

  cpSync(join(root, 'node_modules', 'zod', 'v3'), join(root, 'dist', 'zod'), {
    recursive: true,
    filter: (path) => path.endsWith('.d.ts') || statSync(path).isDirectory(),
  });

  const resolver = resolveEmitted(emitted, workspaceFiles(root));
  for (const source of sources) {
    const name = join(root, 'dist', basename(source, '.ts'));
    const borrowed = BORROWED[basename(name)] ?? {};
    const external = [...externalPackages(manifest), ...Object.keys(borrowed)];
    const text = await foldIn(join(emitted, asDeclaration(source)), resolver, external, borrowed);
    const values = Object.keys((await import(pathToFileURL(`${name}.js`).href)) as object);
    writeFileSync(`${name}.d.ts`, markTypeExports(text, values));
  }
  copyChecker(root);
}

/** Each entry is bundled alone: a type in a shared chunk could not be named by a user's own declarations. */
async function foldIn(
  input: string,
  resolver: Plugin,
  external: string[],
  paths: Record<string, string>,
): Promise<string> {
  const [{ rollup }, { dts }] = await Promise.all([import('rollup'), import('rollup-plugin-dts')]);
  const bundled = await rollup({
    input,
    external: (id) => isBuiltin(id) || external.some((name) => id === name || id.startsWith(`${name}/`)),
    treeshake: { moduleSideEffects: false },
    plugins: [resolver, dts({ respectExternal: true })],
    onwarn({ code, message }) {
      if (code !== 'CIRCULAR_DEPENDENCY' && code !== 'UNUSED_EXTERNAL_IMPORT') throw new Error(message);
    },
  });
  return (await bundled.generate({ paths })).output[0].code;
}

/** The bundler turns `export type { SomeClass }` into a value export, which would compile and then fail to load. */
function markTypeExports(text: string, values: string[]): string {
  const mark = (item: string): string =>
    values.includes(item.replace(/.* as /, '')) ? item : `type ${item}`;
  return text.replace(
    /^export \{ (.*) \};$/m,
    (_line, list: string) => `export { ${list.split(', ').map(mark).join(', ')} };`,
  );
}

const asDeclaration = (file: string): string => file.replace(/\.ts$/, '.d.ts');

async function emitDeclarations(root: string, sources: string[], outDir: string): Promise<void> {
  const { default: ts } = await import('typescript');
  const { config } = ts.readConfigFile(join(root, 'tsconfig.base.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  // Files reached through node_modules count as libraries, and get no declarations.
  const paths = Object.fromEntries(
    [...workspaceFiles(root)].map(([name, file]) => [name, [join(root, file)]]),
  );
  const typeRoots = [join(root, 'node_modules', '@types')];
  const emit = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
  rmSync(outDir, { recursive: true, force: true });
  const { diagnostics } = ts
    .createProgram(
      sources.map((file) => join(root, file)),
      { ...options, ...emit, paths, typeRoots, rootDir: root, outDir },
    )
    .emit(undefined, undefined, undefined, true, { afterDeclarations: [oneVariableEach(ts)] });
  if (diagnostics.length > 0)
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
}

/** rollup-plugin-dts cannot read `declare const a: A, b: B`, which a destructured export becomes. */
function oneVariableEach(
  ts: typeof TypeScript,
): TypeScript.TransformerFactory<TypeScript.SourceFile | TypeScript.Bundle> {
  const { factory } = ts;
  const split = (statement: TypeScript.Statement): TypeScript.Statement[] => {
    if (!ts.isVariableStatement(statement)) return [statement];
    const { declarations, flags } = statement.declarationList;
    if (declarations.length === 1) return [statement];
    return declarations.map((one) =>
      factory.createVariableStatement(
        statement.modifiers,
        factory.createVariableDeclarationList([one], flags),
      ),
    );
  };
  return () => (file) =>
    ts.isSourceFile(file) ? factory.updateSourceFile(file, file.statements.flatMap(split)) : file;
}

/** Emitted declarations still import `./file.ts` and workspace names. */
function resolveEmitted(emitted: string, files: Map<string, string>): Plugin {
  return {
    name: 'resolve-emitted',
    resolveId(id, importer) {
      const file = files.get(id);
      if (file) return join(emitted, asDeclaration(file));
      const isOurs = importer?.startsWith(emitted) && id.startsWith('.');
      return importer && isOurs ? resolve(dirname(importer), asDeclaration(id)) : null;
    },
  };
}
