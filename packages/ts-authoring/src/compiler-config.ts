import { AutomationError, messageOf, packageRoot } from '@terminator-kit/core';
import { dependenciesOf, suppliedTypes } from '@terminator-kit/ts-project';
import { createPathsMatcher, parseTsconfig, type TsConfigJsonResolved } from 'get-tsconfig';
import { existsSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';

/** The options of a new project, and of a file that has no `tsconfig.json`. */
export const STRICT_OPTIONS = {
  target: 'es2022',
  lib: ['es2023'],
  module: 'preserve',
  moduleResolution: 'bundler',
  types: ['node'],
  strict: true,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  skipLibCheck: true,
  noEmit: true,
};

/** What TypeScript 6 changed. Terminator's projects were written for 5. */
const DEFAULTS_OF_5 = {
  strict: false,
  types: ['*'],
  noUncheckedSideEffectImports: false,
  ignoreDeprecations: '6.0',
};

/** Options that write files, or that need one which does. */
const OUTPUT_OPTIONS = [
  ...['composite', 'incremental', 'tsBuildInfoFile', 'declaration', 'declarationMap', 'declarationDir'],
  ...['emitDeclarationOnly', 'isolatedDeclarations', 'outFile'],
];

export interface Compilation {
  tsc: string;
  /** A tsconfig that extends the project's, with our modules' declarations. Its paths are absolute. */
  config: { extends?: string; compilerOptions: object; files: string[]; include: string[] };
  /** The project's own, with what it extends. */
  own?: TsConfigJsonResolved;
}

/** The project's own compiler and types for Node are used where they are installed, and ours otherwise. */
export function compilationOf(folder: string, entry: string | undefined): Compilation {
  const ours = join(packageRoot(), 'dist', 'checker');
  if (!existsSync(ours))
    throw new AutomationError('MissingDependency', 'This build has no type declarations', {
      hint: 'Run npm run build in the checkout.',
    });
  const path = join(folder, 'tsconfig.json');
  const own = existsSync(path) ? readConfig(path) : undefined;
  const { all } = dependenciesOf(folder);
  const ownTsc = installed(folder, 'typescript/bin/tsc');
  const needsNodeTypes = !installed(folder, '@types/node/package.json');
  const wantsLater = Number(/\d+/.exec(all.typescript ?? '')?.[0]) >= 6;
  const stated: Record<string, unknown> = own ? { ...own.compilerOptions } : STRICT_OPTIONS;
  const defaults = ownTsc || wantsLater ? [] : Object.entries(DEFAULTS_OF_5);
  const compilerOptions = {
    ...Object.fromEntries(defaults.filter(([name]) => !(name in stated) || name === 'ignoreDeprecations')),
    ...(!own && STRICT_OPTIONS),
    ...Object.fromEntries(OUTPUT_OPTIONS.filter((name) => name in stated).map((name) => [name, null])),
    ...(needsNodeTypes &&
      Array.isArray(stated.types) && { types: stated.types.filter((name) => name !== 'node') }),
    noEmit: true,
    skipLibCheck: true,
    rootDir: parse(folder).root,
    paths: {
      ...(own && absolutePaths(path, own)),
      ...(needsNodeTypes && { 'undici-types': [join(ours, 'undici-types', 'index.d.ts')] }),
      ...suppliedTypes(all),
    },
  };
  const within = (names: string[] = []): string[] => names.map((name) => resolve(folder, name));
  const files = [
    ...within(own?.files),
    ...(entry && /ts$/i.test(entry) ? [entry] : []),
    ...(needsNodeTypes ? [join(ours, 'node', 'index.d.ts')] : []),
  ];
  const include = within(own && (own.include ?? (own.files ? [] : ['**/*'])));
  return {
    tsc: ownTsc ?? join(ours, 'typescript', 'tsc.cjs'),
    config: { extends: own && path, compilerOptions, files: [...new Set(files)], include },
    own,
  };
}

function readConfig(path: string): TsConfigJsonResolved {
  try {
    return parseTsconfig(path);
  } catch (error) {
    throw new AutomationError('InvalidFile', `${path}: ${messageOf(error)}`);
  }
}

function absolutePaths(path: string, config: TsConfigJsonResolved): Record<string, string[]> {
  const match = createPathsMatcher({ path, config });
  const patterns = Object.keys(config.compilerOptions?.paths ?? {});
  return Object.fromEntries(patterns.map((pattern) => [pattern, match?.(pattern) ?? []]));
}

function installed(folder: string, file: string): string | undefined {
  const path = join(folder, 'node_modules', file);
  if (existsSync(path)) return path;
  return dirname(folder) === folder ? undefined : installed(dirname(folder), file);
}
