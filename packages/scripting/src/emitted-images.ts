import { messageOf, readBytes, type ToolResult } from '@terminator-kit/core';
import { resolve } from 'node:path';
import type { ScreenshotEvent } from './hosts/emitters.ts';

const MAX_IMAGES = 10;

type Screenshot = Pick<ScreenshotEvent, 'path' | 'base64' | 'annotation' | 'element'>;

/** Keeps the last images that `emit.screenshot` sent, for the reply. */
export class EmittedImages {
  readonly images: NonNullable<ToolResult['images']> = [];
  readonly captions: Omit<Screenshot, 'base64'>[] = [];
  readonly #folder: string | undefined;
  readonly #warn: (message: string) => void;

  /** Paths start at `folder`. A sandbox has none, and may name no file. */
  constructor(folder: string | undefined, warn: (message: string) => void) {
    this.#folder = folder;
    this.#warn = warn;
  }

  take(event: { type: string }): void {
    if (event.type !== 'screenshot') return;
    const { path: written, base64, annotation, element } = event as Screenshot;
    try {
      if (written && this.#folder === undefined) throw new Error('the sandbox cannot read files');
      const path = written && resolve(this.#folder ?? '', written);
      const data = path ? readBytes(path) : Buffer.from(String(base64).replace(/^data:[^,]*,/, ''), 'base64');
      const mimeType = { '89504e': 'image/png', ffd8ff: 'image/jpeg' }[data.toString('hex', 0, 3)];
      if (!mimeType) throw new Error('it is neither PNG nor JPEG');
      if (this.images.push({ mimeType, data }) > MAX_IMAGES) this.images.shift();
      if (this.captions.push({ path, annotation, element }) > MAX_IMAGES) this.captions.shift();
    } catch (error) {
      this.#warn(`An emitted screenshot is left out: ${messageOf(error)}`);
    }
  }
}
