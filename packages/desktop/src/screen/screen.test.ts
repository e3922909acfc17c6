import type { OverlayBox } from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import fc from 'fast-check';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { Annotations, wantsActionOverlay } from './annotations.ts';
import { encodePng, fitWithin } from './images.ts';
import { recognizeFile } from './ocr.ts';

const bounds = { x: 1, y: 2, width: 30, height: 40 };

function drawnOn() {
  const showing = new Set<readonly OverlayBox[]>();
  const showBoxes = (boxes: readonly OverlayBox[]) => (
    showing.add(boxes),
    { close: () => void showing.delete(boxes) }
  );
  return { annotations: new Annotations({ showBoxes, showBanner: () => showBoxes([]) }), showing };
}

test('shrinking averages, and keeps a flat colour at any size', () => {
  const stripes = { width: 2, height: 1, data: Uint8Array.of(0, 0, 0, 255, 200, 100, 50, 255) };
  expect([...fitWithin(stripes, 1).data]).toEqual([100, 50, 25, 255]);
  const side = fc.integer({ min: 1, max: 40 });
  fc.assert(
    fc.property(side, side, side, (width, height, limit) => {
      const small = fitWithin({ width, height, data: new Uint8Array(4 * width * height).fill(201) }, limit);
      expect(Math.max(small.width, small.height)).toBe(Math.min(limit, Math.max(width, height)));
      expect(new Set(small.data)).toEqual(new Set([201]));
    }),
    { seed: 5 },
  );
});

test('a PNG holds the pixels exactly', () => {
  const data = Uint8Array.from({ length: 28 }, (_, index) => 9 * index).subarray(4);
  expect([...PNG.sync.read(encodePng({ width: 3, height: 2, data })).data]).toEqual([...data]);
});

test('a file that is no image is not handed to tesseract', async () => {
  await expect(
    Progress.run({}, (progress) => recognizeFile(fileURLToPath(import.meta.url), progress)),
  ).rejects.toThrow('is not a PNG');
});

test('highlights take blue-green-red colours, and are stopped singly, together or by time', async () => {
  const { annotations, showing } = drawnOn();
  const { id } = annotations.highlight(bounds, { color: 0x112233, durationMs: 60_000 });
  expect([...showing]).toEqual([[{ bounds, color: 0x332211 }]]);
  annotations.highlight(bounds, { durationMs: 1e12 });
  annotations.highlight(bounds, { durationMs: 1 });
  await Progress.run({ timeoutMs: 10_000 }, (progress) => progress.poll(5, () => showing.size === 2));
  expect([
    annotations.stopHighlighting(id),
    annotations.stopHighlighting(id),
    annotations.stopHighlighting(),
  ]).toEqual([1, 0, 1]);
  expect(showing.size).toBe(0);
});

test('each inspect overlay replaces the last, labelled by its mode', () => {
  const { annotations, showing } = drawnOn();
  const labels = (['index', 'rectangles', 'index_role', 'name', 'full'] as const).map((mode) => {
    annotations.showInspect([{ index: 4, role: 'Button', name: 'Pay', bounds }], mode);
    return [...showing].flat().map(({ label }) => label?.text);
  });
  expect(labels).toEqual([['4'], [''], ['4:Button'], ['Pay'], ['4:Button:Pay']]);
});

test('the action overlay is for displays that a person can see, unless the variable says otherwise', () => {
  const wants = (setting: string | undefined, isPrivate: boolean) =>
    wantsActionOverlay({ TERMINATOR_ACTION_OVERLAY: setting }, isPrivate);
  expect([wants(undefined, false), wants(undefined, true), wants('Off', false), wants('1', true)]).toEqual([
    true,
    false,
    false,
    true,
  ]);
});
