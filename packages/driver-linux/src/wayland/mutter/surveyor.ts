import { centerOf, containsPoint, type Point, type Rect } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Surface } from '../backend.ts';
import type { Frame } from '../cast.ts';
import type { MutterDevices } from './devices.ts';
import { MutterSession, type Stream } from './session.ts';

/** A shadow is fainter than this. */
const SOLID = 192;
/** No hand would move the pointer in just this direction at just this moment. */
const STEP = { x: 16, y: 10 };
/** The pointer's place comes with a frame, which is slow where there is no GPU. */
const REPORT_MS = 2000;
const ATTEMPTS = 7;

/** A point of the window, in its own units, is at `origin` + `scale` × that point. */
interface Mapping {
  origin: Point;
  scale: number;
}

interface Subject {
  key: string;
  session: MutterSession;
  size: { width: number; height: number };
  solid: Rect;
  /** Pixels of its picture to one of its own units. */
  density: number;
  mapping?: Mapping;
}

/**
 * mutter does not say where a window is. But it will put the pointer on a point of the focused window, and a
 * monitor's cast says where the pointer is.
 */
export class Surveyor {
  readonly #env: NodeJS.ProcessEnv;
  #subject: Subject | undefined;

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
  }

  async measure(key: string, width: number, devices: MutterDevices, progress: Progress): Promise<Surface> {
    const watching = Promise.all(devices.screens.map((screen) => devices.castOf(screen).frame(progress)));
    const [subject] = await Promise.all([this.#subjectOf(key, width, progress), watching]);
    const probe = new Probe(subject, devices, progress);
    if (!subject.mapping) {
      const { cast } = subject.session.streams[0] as Stream;
      try {
        const mapping = await probe.findMapping();
        // Its first picture may have been from before it took the size that its application reports.
        Object.assign(subject, shapeOf(await cast.frame(progress), width), { mapping });
      } finally {
        cast.close();
      }
    } else if (!(await probe.confirms(subject.mapping))) subject.mapping = await probe.findMapping();
    const mapping = subject.mapping as Mapping;
    const { origin } = mapping;
    // An X11 application's units are pixels, however it scales what it draws.
    const scale = mapping.scale === 1 ? 1 : mapping.scale / subject.density;
    const onScreen = ({ x, y, width, height }: Rect): Rect => ({
      x: Math.round(origin.x + x * scale),
      y: Math.round(origin.y + y * scale),
      width: Math.round(width * scale),
      height: Math.round(height * scale),
    });
    return { box: onScreen(subject.solid), buffer: onScreen({ x: 0, y: 0, ...subject.size }) };
  }

  close(): void {
    this.#subject?.session.close();
    this.#subject = undefined;
  }

  async #subjectOf(key: string, reportedWidth: number, progress: Progress): Promise<Subject> {
    if (this.#subject?.key === key && this.#subject.session.isOpen) return this.#subject;
    this.close();
    const session = await MutterSession.start(this.#env, 'window', progress);
    const { cast } = session.streams[0] as Stream;
    try {
      return (this.#subject = { key, session, ...shapeOf(await cast.frame(progress), reportedWidth) });
    } catch (error) {
      session.close();
      throw error;
    }
  }
}

function shapeOf(frame: Frame, reportedWidth: number): Pick<Subject, 'size' | 'solid' | 'density'> {
  const { width, height } = frame;
  const density = Math.max(1, Math.floor(width / reportedWidth + 0.05));
  return { size: { width, height }, solid: solidPart(frame), density };
}

/** A window less its shadow, by the middle row and column of its picture. */
function solidPart({ width, height, stride, bytes }: Frame): Rect {
  const isSolid = (x: number, y: number): boolean => (bytes[y * stride + 4 * x + 3] ?? 0) >= SOLID;
  const row = Array.from({ length: width }, (_, x) => isSolid(x, height >> 1));
  const column = Array.from({ length: height }, (_, y) => isSolid(width >> 1, y));
  const [x, y] = [row.indexOf(true), column.indexOf(true)];
  if (x < 0 || y < 0) return { x: 0, y: 0, width, height };
  return { x, y, width: row.lastIndexOf(true) + 1 - x, height: column.lastIndexOf(true) + 1 - y };
}

class Probe {
  readonly #subject: Subject;
  readonly #devices: MutterDevices;
  readonly #progress: Progress;

  constructor(subject: Subject, devices: MutterDevices, progress: Progress) {
    this.#subject = subject;
    this.#devices = devices;
    this.#progress = progress;
  }

  /** Where it can, it moves the pointer by one pixel only. */
  async confirms({ origin, scale }: Mapping): Promise<boolean> {
    const solid = this.#reach;
    const places = this.#cursors().flatMap(([now]) => now ?? []);
    const beside = places.map(({ x, y }) => ({
      x: Math.round((x - origin.x) / scale) + 1,
      y: Math.round((y - origin.y) / scale),
    }));
    const point = beside.find((one) => containsPoint(solid, one)) ?? centerOf(solid);
    const isThere = ({ x, y }: Point): boolean =>
      Math.hypot(origin.x + point.x * scale - x, origin.y + point.y * scale - y) < 1;
    if (places.some(isThere)) return false;
    await this.#moveAndWait(point);
    return this.#cursors().some(([now]) => now && isThere(now));
  }

  /** Two points give the scale, and show that neither was stopped at a monitor's edge. */
  async findMapping(): Promise<Mapping> {
    const solid = this.#reach;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      // The middle of a window may be off the screen, but some corner is not.
      const [across = 0.5, down = 0.5] =
        [[], [], [], [0.1, 0.1], [0.8, 0.1], [0.1, 0.8], [0.8, 0.8]][attempt] ?? [];
      const first = {
        x: solid.x + Math.round(solid.width * across),
        y: solid.y + Math.round(solid.height * down),
      };
      await this.#moveAndWait(first);
      if (!(await this.#moveAndWait({ x: first.x + STEP.x, y: first.y + STEP.y }))) continue;
      for (const [to, from] of this.#cursors()) {
        const scale = to && from ? (to.x - from.x) / STEP.x : 0;
        if (to && from && scale >= 1 && scale <= 4 && Math.abs(to.y - from.y - STEP.y * scale) < 1)
          return { origin: { x: from.x - first.x * scale, y: from.y - first.y * scale }, scale };
      }
    }
    throw new AutomationError(
      'UnsupportedOperation',
      "The window's place on the Wayland screen could not be measured",
      {
        hint: 'Leave the mouse alone and try again, or use invoke_element, set_value or set_selected.',
      },
    );
  }

  /** What can be seen of the window, in its own units. */
  get #reach(): Rect {
    const { solid, density } = this.#subject;
    const units = (pixels: number): number => Math.round(pixels / density);
    return { x: units(solid.x), y: units(solid.y), width: units(solid.width), height: units(solid.height) };
  }

  /** Gives whether the pointer was then seen to move. */
  async #moveAndWait({ x, y }: Point): Promise<boolean> {
    const { session } = this.#subject;
    const before = JSON.stringify(this.#cursors());
    await this.#progress.race(session.move(session.streams[0] as Stream, x, y));
    for (const giveUpAt = performance.now() + REPORT_MS; ; await this.#progress.sleep(4)) {
      if (JSON.stringify(this.#cursors()) !== before) return true;
      if (performance.now() > giveUpAt) return false;
    }
  }

  /** For each monitor, the last places of the pointer on it, newest first. */
  #cursors(): Point[][] {
    return this.#devices.screens.map((screen) => {
      const cast = this.#devices.castOf(screen);
      cast.update();
      return cast.cursors.map(({ x, y }) => ({ x: screen.x + x, y: screen.y + y }));
    });
  }
}
