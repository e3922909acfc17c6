import { isRecord, parseJson, readTextFile } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { homeOf } from '../adapters/adapter.ts';
import { type Folder, type Project, TOOLCHAINS } from './toolchains.ts';

/** What the files in a folder say about working there. Of several toolchains, the first with tests gives the commands. */
export function detectProject(directory: string, env: NodeJS.ProcessEnv): Project {
  const text = (name: string): string => {
    try {
      return readTextFile(join(directory, name));
    } catch {
      // One that is missing or damaged says nothing, and mending it may be the task.
      return '';
    }
  };
  const folder: Folder = {
    has: (name) => existsSync(join(directory, name)),
    text,
    json(name) {
      const value = parseJson(text(name));
      return isRecord(value) ? value : {};
    },
    env,
    home: homeOf(env),
  };
  const found = TOOLCHAINS.flatMap((detect) => detect(folder) ?? []);
  const all = (key: 'commands' | 'guarded' | 'caches'): string[] => [
    ...new Set(found.flatMap((one) => one[key])),
  ];
  const judge = found.find(({ test }) => test) ?? found[0];
  return {
    install: judge?.install ?? found[0]?.install,
    test: judge?.test,
    lint: judge?.lint,
    commands: all('commands'),
    guarded: all('guarded'),
    caches: all('caches').filter((path) => existsSync(path)),
  };
}
