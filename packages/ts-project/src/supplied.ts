import { packageRoot } from '@terminator-kit/core/basics';
import { join } from 'node:path';

export interface SuppliedModule {
  /** The file in `dist/` that is loaded, without its ending. */
  entry: string;
  /** The module is this one of the entry's exports. */
  member?: string;
  /** Its declarations, in `dist/`. */
  types: string;
}

const whole = (entry: string): SuppliedModule => ({ entry, types: `${entry}.d.ts` });
const ZOD: SuppliedModule = { entry: 'workflow', member: 'z', types: 'zod/index.d.ts' };

/** What a workflow may import without installing it. The loader and the type checker both go by this. */
const SUPPLIED: Record<string, SuppliedModule> = {
  '@mediar-ai/workflow': whole('workflow'),
  '@mediar-ai/kv': whole('kv'),
  '@mediar-ai/terminator': whole('index'),
  'terminator.js': whole('index'),
  'terminator-kit': whole('index'),
  'terminator-kit/workflow': whole('workflow'),
  'terminator-kit/kv': whole('kv'),
  'terminator-kit/jobs': whole('jobs'),
  zod: ZOD,
  'zod/v3': ZOD,
};

/** Ours is zod 3, so a project that asks for a later one gets its own. */
export function suppliedModules(dependencies: Record<string, string>): Map<string, SuppliedModule> {
  const ownsZod = Number(/^[\s^~>=v]*(\d+)/.exec(dependencies.zod ?? '')?.[1]) > 3;
  return new Map(Object.entries(SUPPLIED).filter(([name]) => !(ownsZod && name === 'zod')));
}

/** The declaration file of each supplied module, in the form of tsconfig's `paths`. */
export function suppliedTypes(dependencies: Record<string, string>): Record<string, string[]> {
  return Object.fromEntries(
    [...suppliedModules(dependencies)].map(([name, { types }]) => [
      name,
      [join(packageRoot(), 'dist', types)],
    ]),
  );
}
