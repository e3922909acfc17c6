import { basename, join } from 'node:path';
import type { PictureEmbedder } from '../render/pictures.ts';
import { firstLine, printable } from '../render/text.ts';
import type { Box, ComparedStep, KeptComparison, Shot } from './comparison.ts';
import { describeBase, describeDifference, fresh, standingOf } from './words.ts';

const MOST_A_STEP = 200;

/** What the partial `comparison` shows. */
export function comparisonView({ comparison, folder }: KeptComparison, embed: PictureEmbedder): object {
  const { steps, sequence, message, notes } = comparison;
  const base = firstLine(describeBase(comparison));
  const side = (caption: string, shot: Shot | undefined, boxes: (Box | undefined)[]): object => {
    if (!shot) return { caption, problem: 'there is no picture' };
    const percent = (part: number, whole: number): string => ((100 * part) / whole).toFixed(2);
    const outlines = new Map<string, number[]>();
    boxes.forEach((box, index) => {
      if (!box) return;
      const [left, width] = [box.x, box.width].map((part) => percent(part, shot.width));
      const [top, height] = [box.y, box.height].map((part) => percent(part, shot.height));
      const place = `left:${left}%;top:${top}%;width:${width}%;height:${height}%`;
      outlines.set(place, [...(outlines.get(place) ?? []), index + 1]);
    });
    return {
      ...embed({ caption, source: join(folder, basename(shot.file)) }),
      outlines: [...outlines].map(([place, numbers]) => ({ place, numbers: numbers.join(', ') })),
    };
  };
  const stepView = (step: ComparedStep, index: number): object => {
    const news = fresh(step.differences);
    const shown = [...news, ...step.differences.filter(({ isRepeated }) => isRepeated)].slice(0, MOST_A_STEP);
    return {
      name: `${index + 1}. ${firstLine(step.name)}`,
      standing: standingOf(step.differences),
      differs: shown.length > 0,
      isOpen: showsChange(step),
      lines: shown.map(describeDifference),
      more: step.differences.length - shown.length,
      leftOut: step.leftOut.slice(0, MOST_A_STEP).map(describeDifference),
      sides: [
        side(
          `Before: ${base}`,
          step.basePicture,
          shown.map(({ baseBox }) => baseBox),
        ),
        side(
          'After: the working tree',
          step.workPicture,
          shown.map(({ workBox }) => workBox),
        ),
      ],
    };
  };
  // Those that show a change are embedded first, so that their pictures are the last to be left out.
  const first = steps.map((step, index) => showsChange(step) && stepView(step, index));
  return {
    sequence: firstLine(sequence),
    base,
    message: printable(message),
    notes: notes.map(printable),
    steps: steps.map((step, index) => first[index] || stepView(step, index)),
  };
}

function showsChange({ differences }: ComparedStep): boolean {
  return fresh(differences).some(({ what }) => what !== 'step');
}
