import { findBoxes } from './boxes.ts';
import { phrasesOf } from './phrases.ts';
import { changedPatches } from './pixel-changes.ts';

const area = { x: 100, y: 50, width: 200, height: 100 };
const rect = (x, y, width, height) => ({ x, y, width, height });

function picture(...patches) {
  const data = Buffer.alloc(4 * area.width * area.height, 200);
  for (const [{ x, y, width, height }, shade] of patches) {
    for (let row = y; row < y + height; row++) {
      const start = 4 * ((row - area.y) * area.width + x - area.x);
      data.fill(shade, start, start + 4 * width);
    }
  }
  return { area, pixels: { ...area, data } };
}

test('changes are given patch by patch, and a caret is none', () => {
  const [word, icon, caret] = [rect(110, 60, 30, 9), rect(290, 140, 10, 10), rect(200, 100, 2, 16)];
  expect(changedPatches(picture(), picture([word, 0], [icon, 0], [caret, 0]))).toEqual([word, icon]);
});

test('a field is a box with or without text, and its frame and the ground are none', () => {
  const [frame, field, letter] = [rect(149, 69, 102, 22), rect(150, 70, 100, 20), rect(153, 75, 8, 10)];
  expect(findBoxes(picture([frame, 0], [field, 255], [letter, 0]))).toEqual([field]);
});

test('words that stand apart are phrases of their own', () => {
  const line = [
    ['File', 0],
    ['|', 34],
    ['Save', 44],
    ['As', 77],
  ].map(([text, x]) => ({ text, bounds: rect(x, 0, 7 * text.length, 10) }));
  expect(phrasesOf(line).map((words) => words.map(({ text }) => text))).toEqual([['File'], ['Save', 'As']]);
});
