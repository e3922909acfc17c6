import {
  centerOf,
  containsPoint,
  type NativeWindow,
  type Rect,
  type WindowCommand,
} from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import type { Outputs, Screen } from '../outputs.ts';
import { FdSocket } from '../transport/fd-socket.ts';

const MAGIC = 'i3-ipc';
const HEADER = MAGIC.length + 8;
const [RUN_COMMAND, GET_TREE] = [0, 4];
const SCRATCHPAD = '__i3_scratch';

/** sway has no minimized or maximized windows. These are what its users have in their place. */
const COMMANDS: Record<WindowCommand, string> = {
  activate: 'focus',
  minimize: 'move scratchpad',
  maximize: 'fullscreen enable',
  unmaximize: 'fullscreen disable',
  close: 'kill',
};

interface Container {
  id: number;
  type: string;
  name: string | null;
  pid?: number;
  app_id?: string | null;
  window_properties?: { class?: string };
  rect: Rect;
  window_rect: Rect;
  /** The title bar, which lies above `rect`. */
  deco_rect: Rect;
  focused: boolean;
  visible?: boolean;
  fullscreen_mode: number;
  nodes: Container[];
  floating_nodes: Container[];
}

/** sway's own socket, which lists and manages windows. */
export class Sway {
  readonly #socket: FdSocket;
  readonly #outputs: Outputs;
  #unread = Buffer.alloc(0);
  #owed = 0;

  constructor(path: string, outputs: Outputs) {
    this.#outputs = outputs;
    this.#socket = new FdSocket(path, 'sway');
    this.#socket.onData = (data) => (this.#unread = Buffer.concat([this.#unread, data]));
  }

  /** Topmost first. */
  list(): NativeWindow[] {
    const screens = this.#outputs.list();
    const walk = (container: Container, stowed: boolean, floating: boolean): NativeWindow[] => {
      if (container.pid !== undefined) return [describe(container, screens, stowed, floating)];
      const inStore = stowed || (container.type === 'workspace' && container.name === SCRATCHPAD);
      return [
        ...container.floating_nodes.toReversed().flatMap((child) => walk(child, inStore, true)),
        ...container.nodes.flatMap((child) => walk(child, inStore, floating)),
      ];
    };
    const depth = ({ minimized, onOtherWorkspace }: NativeWindow): number =>
      Number(minimized || onOtherWorkspace === true);
    return walk(this.#ask<Container>(GET_TREE), false, false).sort((a, b) => depth(a) - depth(b));
  }

  command({ handle, minimized }: NativeWindow, command: WindowCommand): void {
    this.#run(
      handle,
      minimized && command === 'maximize' ? `focus, ${COMMANDS.maximize}` : COMMANDS[command],
    );
  }

  /** Only a floating window can be put anywhere. */
  place({ handle }: NativeWindow, frame: Rect): void {
    const screen = this.#outputs.at(centerOf(frame));
    const { layout } = screen;
    const units = (pixels: number): number => Math.round((pixels * layout.width) / screen.width);
    const size = `resize set ${units(frame.width)} px ${units(frame.height)} px`;
    const position = `move absolute position ${layout.x + units(frame.x - screen.x)} ${layout.y + units(frame.y - screen.y)}`;
    this.#run(handle, `floating enable, ${size}, ${position}`);
  }

  close(): void {
    this.#socket.close();
  }

  #run(handle: number, command: string): void {
    const failed = this.#ask<{ success: boolean; error?: string }[]>(
      RUN_COMMAND,
      `[con_id=${handle}] ${command}`,
    ).find(({ success }) => !success);
    if (failed) throw new AutomationError('NoEffect', `sway refused "${command}": ${failed.error}`);
  }

  #ask<T>(type: number, text = ''): T {
    const head = Buffer.from(new Uint32Array([Buffer.byteLength(text), type]).buffer);
    this.#socket.write(Buffer.concat([Buffer.from(MAGIC), head, Buffer.from(text)]));
    const end = (): number =>
      this.#unread.length < HEADER ? Infinity : HEADER + this.#unread.readUInt32LE(MAGIC.length);
    let reply = '';
    // Answers that came too late for an earlier question are passed over.
    for (this.#owed++; this.#owed > 0; this.#owed--) {
      this.#socket.readUntil(() => this.#unread.length >= end());
      reply = this.#unread.toString('utf8', HEADER, end());
      this.#unread = this.#unread.subarray(end());
    }
    return JSON.parse(reply) as T;
  }
}

function describe(
  container: Container,
  screens: readonly Screen[],
  stowed: boolean,
  floating: boolean,
): NativeWindow {
  const { rect, window_rect: inner, deco_rect: title } = container;
  const screen =
    screens.find(({ layout }) => containsPoint(layout, centerOf(rect))) ?? (screens[0] as Screen);
  const pixels = (units: number): number => Math.round((units * screen.width) / screen.layout.width);
  const onScreen = ({ x, y, width, height }: Rect): Rect => ({
    x: screen.x + pixels(x - screen.layout.x),
    y: screen.y + pixels(y - screen.layout.y),
    width: pixels(width),
    height: pixels(height),
  });
  return {
    handle: container.id,
    pid: container.pid ?? 0,
    title: container.name ?? '',
    className: container.app_id ?? container.window_properties?.class ?? '',
    bounds: onScreen({ ...inner, x: rect.x + inner.x, y: rect.y + inner.y }),
    frame: onScreen({ ...rect, y: rect.y - title.height, height: rect.height + title.height }),
    active: container.focused,
    minimized: stowed,
    ...(!stowed && !container.visible && { onOtherWorkspace: true }),
    maximized: container.fullscreen_mode > 0,
    alwaysOnTop: floating,
    modal: false,
    popup: false,
  };
}
