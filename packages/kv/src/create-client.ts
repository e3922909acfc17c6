import { AutomationError } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { fileBackend } from './backends/file.ts';
import { httpBackend } from './backends/http.ts';
import { memoryBackend } from './backends/memory.ts';
import { redisBackend } from './backends/redis.ts';
import { clientOf } from './client.ts';
import type { Backend } from './command.ts';
import type { KVBackendType, KVClient, KVConfig } from './types.ts';

const DEFAULT_FILE = 'terminator-kv.json';

const SCHEMES: Record<KVBackendType, RegExp> = {
  file: /^file:/i,
  memory: /^memory:/i,
  redis: /^rediss?:/i,
  http: /^https?:/i,
};

/** Opens the store that `config` names, or else `KV_URL`, `REDIS_URL`, or `./terminator-kv.json`. */
export function createClient(config: KVConfig = {}): KVClient {
  return clientOf(chooseBackend(config));
}

/** Chosen at its first use, so that importing it does nothing and a program can set `KV_URL` first. */
export function defaultClient(): KVClient {
  let backend: Backend | undefined;
  return clientOf({
    run: (command) => (backend ??= chooseBackend({})).run(command),
    close: () => backend?.close?.(),
  });
}

function chooseBackend({ backend, url: given, token }: KVConfig): Backend {
  const { KV_URL, REDIS_URL, NODE_ENV, ORG_TOKEN } = process.env;
  if (backend && !Object.hasOwn(SCHEMES, backend))
    refuse(`The backend "${backend}" is none of ${Object.keys(SCHEMES).join(', ')}`);
  const url = given || [KV_URL, REDIS_URL].find((named) => named && (!backend || kindOf(named) === backend));
  switch (backend ?? (url ? kindOf(url) : NODE_ENV === 'test' ? 'memory' : 'file')) {
    case 'memory':
      return memoryBackend();
    case 'file':
      if (url && (kindOf(url) ?? 'file') !== 'file')
        refuse("The backend is file, but the url is not a file's");
      return fileBackend(pathIn(url ?? '') || DEFAULT_FILE);
    case 'redis':
      return redisBackend(serverIn(url ?? 'redis://localhost:6379', 'redis'));
    case 'http':
      return httpBackend(serverIn(url ?? '', 'http'), token || ORG_TOKEN);
    default:
      // It is not quoted, since it may hold a password.
      return refuse(
        `${given ? 'The url' : KV_URL ? 'KV_URL' : 'REDIS_URL'} of a store must begin with file://, memory://, redis://, rediss://, http:// or https://`,
      );
  }
}

function refuse(message: string): never {
  throw new AutomationError('InvalidArgument', message);
}

function kindOf(url: string): KVBackendType | undefined {
  return (Object.keys(SCHEMES) as KVBackendType[]).find((kind) => SCHEMES[kind].test(url));
}

function serverIn(url: string, kind: KVBackendType): URL {
  if (kindOf(url) === kind && URL.canParse(url)) return new URL(url);
  return refuse(`The backend ${kind} needs a url such as ${kind}://HOST:PORT`);
}

/** Terminator takes what follows `file://` as a plain path. A real file URL, with its escapes, is read too. */
function pathIn(url: string): string {
  const rest = url.replace(/^file:(?:\/\/)?/i, '');
  const path = process.platform === 'win32' ? rest.replace(/^\/(?=[a-z]:)/i, '') : rest;
  return /^file:\/\/\//i.test(url) && !existsSync(path) ? unescape(path) : path;
}
