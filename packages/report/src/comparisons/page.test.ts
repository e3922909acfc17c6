import { packageRoot } from '@terminator-kit/core';
import { join } from 'node:path';
import { readComparisons } from './comparison.ts';
import { renderComparison } from './page.ts';

const stored = () =>
  readComparisons(join(packageRoot(), 'packages/report/src/comparisons/fixtures/version-1'))[0];

test('a comparison of version 1 opens, with each difference outlined in both pictures', () => {
  const [opened] = /<details class="compared tolerated" open>.*?<\/details>/s.exec(
    renderComparison(stored()),
  );
  expect(opened).toContain('Text &quot;Total 30.00&quot; → &quot;Total 27.00&quot;');
  expect([/data:image\/png/g, /class="outline"/g].map((mark) => opened.match(mark).length)).toEqual([2, 4]);
});

test("an application's text is no markup", () => {
  const { comparison, folder } = stored();
  const marked = JSON.stringify(comparison).replaceAll(/Total|Open since|click_order|coupon/g, '<script>');
  const page = renderComparison({ comparison: JSON.parse(marked), folder });
  expect([page.includes('<script'), page.includes('&lt;script&gt;')]).toEqual([false, true]);
});
