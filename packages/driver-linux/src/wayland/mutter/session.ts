import type { Progress } from '@terminator-kit/core';
import { resolve } from 'node:path';
import { Cast } from '../cast.ts';
import { dial } from '../transport/fd-socket.ts';
import { options, type Service, Services } from '../transport/services.ts';

export const REMOTE_DESKTOP = 'org.gnome.Mutter.RemoteDesktop';
const SCREEN_CAST = 'org.gnome.Mutter.ScreenCast';
const CURSOR_AS_METADATA = 2;

export interface Stream {
  path: string;
  cast: Cast;
}

const object = (name: string, kind: string, path: string): Service => ({
  destination: name,
  path,
  interface: `${name}.${kind}`,
});
const root = (name: string): Service => ({
  destination: name,
  path: `/${name.replaceAll('.', '/')}`,
  interface: name,
});

/** A remote-desktop session with its screen casts, on a connection of its own. mutter ends it with any of them. */
export class MutterSession {
  readonly services: Services;
  readonly remote: Service;
  readonly streams: Stream[] = [];
  #ended = false;

  private constructor(services: Services, path: string) {
    this.services = services;
    this.remote = object(REMOTE_DESKTOP, 'Session', path);
  }

  /** Casts the monitors of these names, or the focused window. */
  static async start(
    env: NodeJS.ProcessEnv,
    sources: readonly string[] | 'window',
    progress: Progress,
  ): Promise<MutterSession> {
    const services = await Services.open(env, progress);
    try {
      const path = await progress.race(services.call<string>(root(REMOTE_DESKTOP), 'CreateSession'));
      const session = new MutterSession(services, path);
      await progress.race(session.#start(env, sources));
      return session;
    } catch (error) {
      services.close();
      throw error;
    }
  }

  get isOpen(): boolean {
    return !this.#ended && !this.services.closed;
  }

  call(member: string, signature?: string, ...body: unknown[]): Promise<void> {
    return this.services.call(this.remote, member, signature, ...body);
  }

  move({ path }: Stream, x: number, y: number): Promise<void> {
    return this.call('NotifyPointerMotionAbsolute', 'sdd', path, x, y);
  }

  close(): void {
    for (const { cast } of this.streams) cast.close();
    this.services.close();
  }

  async #start(env: NodeJS.ProcessEnv, sources: readonly string[] | 'window'): Promise<void> {
    const { services, remote } = this;
    await services.listen(remote, 'Closed', () => (this.#ended = true));
    const id = options({
      'remote-desktop-session-id': ['s', await services.get<string>(remote, 'SessionId')],
    });
    const casting = object(
      SCREEN_CAST,
      'Session',
      await services.call<string>(root(SCREEN_CAST), 'CreateSession', 'a{sv}', id),
    );
    const withCursor = options({ 'cursor-mode': ['u', CURSOR_AS_METADATA] });
    const paths = await Promise.all(
      sources === 'window'
        ? [services.call<string>(casting, 'RecordWindow', 'a{sv}', options())]
        : sources.map((name) => services.call<string>(casting, 'RecordMonitor', 'sa{sv}', name, withCursor)),
    );
    const nodes = paths.map(
      (path) =>
        new Promise<number>((found, failed) => {
          services
            .listen(object(SCREEN_CAST, 'Stream', path), 'PipeWireStreamAdded', ([node]) =>
              found(node as number),
            )
            .catch(failed);
        }),
    );
    const [found] = await Promise.all([Promise.all(nodes), this.call('Start')]);
    const socket = resolve(
      env.PIPEWIRE_RUNTIME_DIR ?? env.XDG_RUNTIME_DIR ?? '/',
      env.PIPEWIRE_REMOTE ?? 'pipewire-0',
    );
    const connect = (): number => dial(socket, 'PipeWire');
    this.streams.push(
      ...found.map((node, index) => ({ path: paths[index] as string, cast: new Cast(node, connect) })),
    );
  }
}
