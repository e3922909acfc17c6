import { entryPath, messageOf, systemCode } from '@terminator-kit/core/basics';
import { createRequire, Module } from 'node:module';
import type { SuppliedModule } from '../supplied.ts';

/** How `require` refuses a package that only `import` can load. */
const NEEDS_IMPORT = ['ERR_PACKAGE_PATH_NOT_EXPORTED', 'ERR_REQUIRE_ASYNC_MODULE', 'ERR_REQUIRE_ESM'];

export class MissingModule extends Error {
  readonly code = 'MODULE_NOT_FOUND';
  readonly wanted: string;
  readonly importer: string;

  constructor(wanted: string, importer: string) {
    const advice = /^[./]|^@\//.test(wanted)
      ? ''
      : ". A package must be listed in the project's package.json";
    super(`Cannot find module '${wanted}'${advice}`);
    this.wanted = wanted;
    this.importer = importer;
  }
}

export function requirePackage(name: string, from: string): unknown {
  try {
    return createRequire(from)(name);
  } catch (error) {
    const isItself = systemCode(error) === 'MODULE_NOT_FOUND' && messageOf(error).includes(`'${name}'`);
    throw isItself ? new MissingModule(name, from) : error;
  }
}

/** Goes on with Node's own `import()`, as the file at `from` would have it, if that can mend `error`. */
export async function importInstead(error: unknown, name: string, from: string): Promise<unknown> {
  if (!NEEDS_IMPORT.includes(systemCode(error) ?? '')) throw error;
  const module = new Module(from) as Module & { _compile(code: string, file: string): void };
  module._compile('module.exports = (name) => import(name);', from);
  return { __esModule: true, ...(await (module.exports as (name: string) => Promise<object>)(name)) };
}

export function requireSupplied({ entry, member }: SuppliedModule): unknown {
  const all = createRequire(import.meta.url)(entryPath(entry)) as Record<string, object>;
  const exported = member ? { ...all[member], [member]: all[member] } : all;
  return Object.defineProperty({ default: exported, ...exported }, '__esModule', { value: true });
}

/** An installed package, or a file's own `createRequire`, must not reach Terminator's packages either. */
export function supplyToPackages(supplied: Map<string, SuppliedModule>): void {
  const original = Module.prototype.require;
  Module.prototype.require = function (name: string): unknown {
    const ours = name.startsWith('zod') ? undefined : supplied.get(name);
    return ours ? requireSupplied(ours) : original.call(this, name);
  };
}
