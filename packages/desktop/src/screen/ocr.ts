import {
  enclosingRect,
  type Pixels,
  type Point,
  type Rect,
  type ScreenPort,
} from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress, tailOf } from '@terminator-kit/core';
import { findWindowsProgram, runProgram } from '@terminator-kit/process';
import { readFile, stat } from 'node:fs/promises';
import { asPage, pageAsPng } from './ocr-page.ts';
import { runWindowsOcr } from './windows-ocr.ts';

export interface OcrWord {
  text: string;
  bounds: Rect;
  /** From 0 to 1. */
  confidence: number;
}

interface OcrLine {
  text: string;
  bounds: Rect;
  words: OcrWord[];
}

const TIMEOUT_MS = 60_000;
const MAX_IMAGE_BYTES = 64 * 1024 * 1024;
/** Past this many pixels a screen has a high density, and text that needs no enlarging. */
const DENSE_SCREEN_PIXELS = 2560 * 1600;
/** Below this, a "word" is nearly always an icon or a border. */
const LEAST_CONFIDENCE = 0.3;
const WORD_LEVEL = '5';

/** The text in an area of the screen, with bounds in screen pixels. */
export async function recognizeScreen(
  screen: ScreenPort,
  area: Rect,
  progress: Progress,
): Promise<OcrLine[]> {
  const pixels = await screen.capture(area, progress);
  // A capture leaves out what lies beyond the top left of the desktop.
  const monitors = screen.monitors();
  const corner = (axis: 'x' | 'y'): number =>
    Math.max(area[axis], Math.min(0, ...monitors.map((monitor) => monitor[axis])));
  return recognizePixels(pixels, progress, { x: corner('x'), y: corner('y') });
}

export async function recognizePixels(
  pixels: Pixels,
  progress: Progress,
  origin: Point = { x: 0, y: 0 },
  byRows = false,
): Promise<OcrLine[]> {
  const scale = pixels.width * pixels.height > DENSE_SCREEN_PIXELS ? 1 : 2;
  const page = asPage(pixels, scale, byRows);
  const image = usesWindowsOcr() ? pageAsPng(page, pixels.width * scale, pixels.height * scale) : page;
  return parseWords(await readWords(image, progress), scale, origin);
}

export async function recognizeFile(path: string, progress: Progress): Promise<OcrLine[]> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) throw new AutomationError('NotFound', `There is no file ${path}`);
  if (file.size > MAX_IMAGE_BYTES)
    throw new AutomationError('InvalidFile', `${path} is larger than the limit of ${MAX_IMAGE_BYTES} bytes`);
  const image = await readFile(path);
  // Tesseract takes anything that is no image for a list of files and URLs to read.
  if (
    !/^(\x89PNG|\xff\xd8\xff|GIF8|BM|II\*\0|MM\0\*|RIFF.{4}WEBP|P[1-6]\s)/s.test(
      image.toString('latin1', 0, 12),
    ) ||
    image.length < 16
  ) {
    throw new AutomationError('InvalidFile', `${path} is not a PNG, JPEG, GIF, BMP, TIFF, WebP or PNM image`);
  }
  return parseWords(await readWords(image, progress), 1, { x: 0, y: 0 });
}

export const ocrText = (lines: readonly OcrLine[]): string => lines.map(({ text }) => text).join('\n');

/** The compact tree. The word shown as `#N` is `words[N - 1]`. */
export function renderOcr(lines: readonly OcrLine[]): { text: string; words: OcrWord[] } {
  const describe = ({ text, bounds: { x, y, width, height } }: OcrLine | OcrWord): string =>
    `${JSON.stringify(text)} (bounds: [${x},${y},${width},${height}])`;
  let index = 0;
  const rows = lines.flatMap((line) => [
    `- [OcrLine] ${describe(line)}`,
    ...line.words.map((word) => `  #${++index} [OcrWord] ${describe(word)}`),
  ]);
  return { text: rows.join('\n'), words: lines.flatMap(({ words }) => words) };
}

function usesWindowsOcr(): boolean {
  return process.platform === 'win32' && !findWindowsProgram('tesseract', process.env);
}

function readWords(image: Buffer, progress: Progress): Promise<string> {
  return progress.within({ timeoutMs: TIMEOUT_MS, what: 'Recognising text' }, ({ signal }) =>
    (usesWindowsOcr() ? runWindowsOcr : runTesseract)(image, signal),
  );
}

async function runTesseract(image: Buffer, signal: AbortSignal): Promise<string> {
  const language = process.env.TERMINATOR_OCR_LANGUAGE || 'eng';
  // Mode 11 looks for scattered text, not for columns of prose.
  const args = [
    'stdin',
    'stdout',
    '-l',
    language,
    '--psm',
    '11',
    '--dpi',
    '192',
    '-c',
    'tessedit_create_tsv=1',
  ];
  // Its threads spin while they wait, which makes it many times slower on a busy machine.
  const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
  const options = { env, signal, input: image, timeoutMs: Infinity, graceMs: 0 };
  const { exitCode, stdout, stderr } = await runProgram('tesseract', args, options).catch(
    (error: unknown) => {
      if (!hasCode(error, 'MissingDependency')) throw error;
      throw new AutomationError('MissingDependency', 'OCR needs tesseract, which is not installed', {
        hint:
          process.platform === 'darwin'
            ? 'Run: brew install tesseract'
            : 'On Debian or Ubuntu, run: sudo apt-get install tesseract-ocr',
      });
    },
  );
  if (exitCode === 0) return stdout;
  const complaint = tailOf(stderr.trim(), 500) || `exit code ${exitCode}`;
  throw new AutomationError('PlatformError', `tesseract failed: ${complaint}`);
}

function parseWords(table: string, scale: number, origin: Point): OcrLine[] {
  const lines = new Map<string, OcrWord[]>();
  for (const row of table.split(/\r?\n/)) {
    const [level, page, block, paragraph, line, , left, top, width, height, percent, text = ''] =
      row.split('\t');
    const confidence = Number(percent) / 100;
    if (level !== WORD_LEVEL || !text.trim() || confidence < LEAST_CONFIDENCE) continue;
    const pixels = (value: string | undefined): number => Math.round(Number(value) / scale);
    const bounds = {
      x: origin.x + pixels(left),
      y: origin.y + pixels(top),
      width: pixels(width),
      height: pixels(height),
    };
    const key = [page, block, paragraph, line].join();
    lines.set(key, [...(lines.get(key) ?? []), { text: text.trim(), bounds, confidence }]);
  }
  return [...lines.values()].map((words) => ({
    text: words.map(({ text }) => text).join(' '),
    bounds: enclosingRect(words.map(({ bounds }) => bounds)),
    words,
  }));
}
