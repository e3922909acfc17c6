import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

export interface Manifest {
  name: string;
  version: string;
  license?: string;
  bin?: Record<string, string>;
  exports?: Record<string, string | { types?: string }>;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
}

/** The packages that are installed beside ours. Every other one is bundled. */
export function externalPackages({
  dependencies,
  optionalDependencies,
  peerDependencies,
}: Manifest): string[] {
  return Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies });
}

/** The source file behind each name by which the packages import each other, subpaths too. */
export function workspaceFiles(root: string): Map<string, string> {
  const folders = readdirSync(join(root, 'packages')).map((name) => `packages/${name}`);
  return new Map(
    folders
      .filter((folder) => existsSync(join(root, folder, 'package.json')))
      .flatMap((folder) => {
        const { name, exports = {} } = readManifest(join(root, folder));
        return Object.entries(typeof exports === 'string' ? { '.': exports } : exports).map(
          ([path, file]) => [posix.join(name, path), posix.join(folder, String(file))] as const,
        );
      }),
  );
}
