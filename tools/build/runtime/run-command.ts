import { CodeCache } from './code-cache.ts';
import { onFirstUse } from './first-use.ts';
import { PartFiles } from './part-files.ts';

const { join } = process.getBuiltinModule('node:path');
const { pathToFileURL } = process.getBuiltinModule('node:url');
const vm = process.getBuiltinModule('node:vm');

/** A server may never exit by itself. By now it has compiled what it needs to start. */
const STARTED_MS = 3000;

type Require = (name: string) => object;
type Part = (require: Require, module: { exports: object }, url: string) => void;

/** Runs a command from the parts in `folder`. Each is a function, under a comment that holds its hash. */
export function runCommand(folder: string, first: string, requirePackage: Require): void {
  const cache = new CodeCache();
  const files = new PartFiles(folder);
  const loaded = new Map<string, { exports: object }>();
  const unkept: (() => void)[] = [];

  const require: Require = (name) => (name.startsWith('.') ? load(join(folder, name)) : requirePackage(name));
  Object.assign(require, { onFirstUse: (name: string) => onFirstUse(() => require(name)) });

  const load = (filename: string): object => {
    const known = loaded.get(filename);
    if (known) return known.exports;
    const source = files.take(filename);
    const cachedData = cache.read(source);
    const script = new vm.Script(source.toString(), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected)
      unkept.push(() => cache.write(source, () => script.createCachedData()));
    const module = { exports: {} };
    loaded.set(filename, module);
    try {
      (script.runInThisContext() as Part)(require, module, pathToFileURL(filename).href);
    } catch (error) {
      loaded.delete(filename);
      throw error;
    }
    return module.exports;
  };

  // A function is compiled when it is first called, so the later this is done, the more is kept.
  const keep = (): void => {
    for (const write of unkept.splice(0)) write();
  };
  process.on('exit', keep);
  setTimeout(() => {
    files.holdAllBut(loaded);
    keep();
  }, STARTED_MS).unref();
  load(join(folder, first));
}
