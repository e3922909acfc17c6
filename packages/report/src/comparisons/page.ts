import { fillTemplate } from '../render/html.ts';
import { COMPARISON_PAGE } from '../render/page-template.ts';
import { pictureEmbedder } from '../render/pictures.ts';
import type { KeptComparison } from './comparison.ts';
import { comparisonView } from './view.ts';

const LOOKS = {
  same: { tone: 'passed', verdict: 'same' },
  different: { tone: 'tolerated', verdict: 'differs' },
  failed: { tone: 'failed', verdict: 'not compared' },
};

/** One page that needs no script and no other file. */
export function renderComparison(kept: KeptComparison): string {
  const { comparison } = kept;
  return fillTemplate(COMPARISON_PAGE, {
    ...comparisonView(kept, pictureEmbedder()),
    ...LOOKS[comparison.verdict],
    title: comparison.sequence,
  });
}
