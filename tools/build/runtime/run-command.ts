import type { Script } from 'node:vm';
import { CodeCache } from './code-cache.ts';

const { readFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const vm = process.getBuiltinModule('node:vm');

/** A server may never exit by itself. By now it has compiled what it needs to start. */
const KEEP_AFTER_MS = 3000;

type Part = (require: (name: string) => unknown, module: { exports: unknown }, url: string) => void;

/** Runs a command from its parts. Each is a function, under a comment that holds its hash. */
export function runCommand(first: URL): void {
  const cache = new CodeCache();
  const requirePackage = createRequire(first);
  const loaded = new Map<string, { exports: unknown }>();
  const unkept = new Map<string, Script>();

  const load = (url: URL): unknown => {
    const known = loaded.get(url.href);
    if (known) return known.exports;
    const filename = fileURLToPath(url);
    const source = readFileSync(filename, 'utf8');
    const key = source.slice('// '.length, source.indexOf('\n'));
    const cachedData = cache.read(key);
    const script = new vm.Script(source, { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) unkept.set(key, script);
    const module = { exports: {} };
    const require = (name: string): unknown =>
      name.startsWith('.') ? load(new URL(name, url)) : requirePackage(name);
    loaded.set(url.href, module);
    try {
      (script.runInThisContext() as Part)(require, module, url.href);
    } catch (error) {
      loaded.delete(url.href);
      throw error;
    }
    return module.exports;
  };

  // A function is compiled when it is first called, so the later this is done, the more is kept.
  const keep = (): void => {
    for (const [key, script] of unkept) cache.write(key, () => script.createCachedData());
    unkept.clear();
  };
  process.on('exit', keep);
  setTimeout(keep, KEEP_AFTER_MS).unref();
  load(first);
}
