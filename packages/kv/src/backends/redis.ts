import { AutomationError, messageOf, Progress } from '@terminator-kit/core';
import type { Redis } from 'ioredis';
import { type Backend, type Command, fieldsOf, milliseconds, SERVER_TIMEOUT_MS } from '../command.ts';

/** A command is sent once: one whose answer is lost may have been carried out. The next one connects afresh. */
export function redisBackend(url: URL): Backend {
  const server = `Redis at ${url.host}`;
  let connection: Redis | undefined;
  const close = (): void => {
    if (connection?.status !== 'end') connection?.disconnect();
    connection = undefined;
  };
  const connect = async (): Promise<Redis> => {
    const { Redis } = (await import('ioredis')).default;
    const redis = (connection = new Redis(url.href, {
      lazyConnect: true,
      retryStrategy: null,
      protocol: 2,
      disableClientInfo: true,
      disconnectTimeout: 0,
    }));
    // A wrong database number is only an event, after which commands would go to database 0.
    await new Promise((resolve, reject) => void redis.on('error', reject).connect().then(resolve, reject));
    // An idle connection must not keep a script running. A call's deadline does, while it lasts.
    redis.stream.unref();
    return redis;
  };
  return {
    run: (command) =>
      Progress.run({ timeoutMs: SERVER_TIMEOUT_MS, what: server }, async (progress) => {
        try {
          const redis = connection?.status === 'ready' ? connection : await progress.race(connect());
          return await progress.race(send(redis, command));
        } catch (error) {
          const message = messageOf(error);
          if (/^WRONGTYPE/.test(message)) {
            if (command.action === 'get') return null;
            throw new AutomationError('Conflict', `WRONGTYPE "${command.key}" holds another kind of value`);
          }
          close();
          progress.throwIfEnded();
          // No cause: the library's errors carry the command's arguments, a password among them.
          throw new AutomationError('PlatformError', `${server}: ${message || 'no connection'}`);
        }
      }),
    close,
  };
}

async function send(redis: Redis, command: Command): Promise<unknown> {
  const { key } = command;
  switch (command.action) {
    case 'set': {
      const { ex, nx, xx } = command.options ?? {};
      const flags = [ex ? ['PX', milliseconds(ex)] : [], nx ? ['NX'] : [], xx ? ['XX'] : []].flat();
      return redis.call('SET', [key, command.value, ...flags]);
    }
    case 'expire':
      return redis.pexpire(key, milliseconds(command.seconds));
    case 'lpush':
    case 'rpush':
      return redis.call(command.action, [key, ...command.elements]);
    case 'hset': {
      const fields = fieldsOf(command).flat();
      return fields.length > 0 ? redis.call('HSET', [key, ...fields]) : redis.hlen(key).then(() => 0);
    }
    case 'hget':
      return redis.hget(key, command.field);
    case 'hincrby':
      return redis.hincrby(key, command.field, command.increment);
    default:
      return redis.call(command.action, [key]);
  }
}
