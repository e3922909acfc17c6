import type { Pixels } from '@terminator-kit/accessibility';
import { PNG } from 'pngjs';

/** Wide enough that a stroke of text is never most of the neighbourhood. */
const RADIUS = 12;
/** The same up and down, where the next row of a list may have a ground of another colour. */
const ROW_RADIUS = 4;
/** Brings dim text, such as a disabled label's, close to black. */
const CONTRAST = 1.5;
const FAINTEST_INK = 215;
const LEAST_RULE = 64;

/**
 * Redraws a screen as dark ink on white paper, enlarged `scale` times, in the PGM format. Tesseract expects a
 * scanned page: it picks one threshold for all of it, and misreads letters ten pixels high.
 */
export function asPage({ width, height, data }: Pixels, scale: number, byRows = false): Buffer {
  const grey = new Uint8Array(width * height);
  for (let pixel = 0; pixel < grey.length; pixel++) {
    grey[pixel] =
      (77 * (data[4 * pixel] as number) +
        150 * (data[4 * pixel + 1] as number) +
        29 * (data[4 * pixel + 2] as number)) >>
      8;
  }
  const ground = localMedians(grey, width, height, byRows ? ROW_RADIUS : RADIUS);
  const page = new Uint8ClampedArray(grey.length);
  for (let pixel = 0; pixel < page.length; pixel++) {
    page[pixel] = 255 - CONTRAST * Math.abs((grey[pixel] as number) - (ground[pixel] as number));
  }
  eraseRules(page, width, height);
  return Buffer.concat([
    Buffer.from(`P5 ${width * scale} ${height * scale} 255\n`),
    enlarged(page, width, height, scale),
  ]);
}

/** A letter that touches a border is lost with it, so straight lines longer than any stroke are rubbed out. */
function eraseRules(page: Uint8ClampedArray, width: number, height: number): void {
  const drawn = page.slice();
  const sweep = (first: number, step: number, length: number): void => {
    for (let at = 0, run = 0; at <= length; at++) {
      if (at < length && (drawn[first + at * step] as number) < FAINTEST_INK) run++;
      else {
        if (run >= LEAST_RULE) for (let back = 1; back <= run; back++) page[first + (at - back) * step] = 255;
        run = 0;
      }
    }
  };
  for (let y = 0; y < height; y++) sweep(y * width, 1, width);
  for (let x = 0; x < width; x++) sweep(x, width, height);
}

/** The same page, for an engine that does not know PGM. */
export function pageAsPng(page: Buffer, width: number, height: number): Buffer {
  const png = Object.assign(new PNG(), { width, height, data: page.subarray(-width * height) });
  return PNG.sync.write(png, {
    colorType: 0,
    inputColorType: 0,
    inputHasAlpha: false,
    filterType: 0,
    deflateLevel: 1,
  });
}

/** The background behind each pixel, from a histogram that slides along each row. */
function localMedians(grey: Uint8Array, width: number, height: number, reach: number): Uint8Array {
  const medians = new Uint8Array(grey.length);
  const counts = new Int32Array(256);
  for (let y = 0; y < height; y++) {
    const [top, bottom] = [Math.max(0, y - reach), Math.min(height - 1, y + reach)];
    let [median, darker, total] = [0, 0, 0];
    const countColumn = (x: number, change: 1 | -1): void => {
      if (x < 0 || x >= width) return;
      for (let row = top; row <= bottom; row += 2) {
        const shade = grey[row * width + x] as number;
        counts[shade] = (counts[shade] as number) + change;
        total += change;
        if (shade < median) darker += change;
      }
    };
    counts.fill(0);
    for (let x = -RADIUS; x < width; x++) {
      countColumn(x + RADIUS, 1);
      countColumn(x - RADIUS - 1, -1);
      while (darker > total >> 1) darker -= counts[--median] as number;
      while (darker + (counts[median] as number) <= total >> 1) darker += counts[median++] as number;
      if (x >= 0) medians[y * width + x] = median;
    }
  }
  return medians;
}

function enlarged(page: Uint8ClampedArray, width: number, height: number, scale: number): Uint8Array {
  const large = new Uint8Array(page.length * scale * scale);
  const source = (index: number, length: number): number =>
    Math.max(0, Math.min((index + 0.5) / scale - 0.5, length - 1));
  const along = (row: number, x: number): number => {
    const left = page[row * width + Math.floor(x)] as number;
    return left + (x % 1) * ((page[row * width + Math.ceil(x)] as number) - left);
  };
  for (let row = 0, offset = 0; row < height * scale; row++) {
    const y = source(row, height);
    for (let column = 0; column < width * scale; column++) {
      const x = source(column, width);
      const above = along(Math.floor(y), x);
      large[offset++] = above + (y % 1) * (along(Math.ceil(y), x) - above);
    }
  }
  return large;
}
