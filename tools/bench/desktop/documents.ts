import type { Row } from '../rows.ts';
import { calc, firefox, writer } from './programs.ts';
import { race } from './race.ts';
import { readLines, waitForText } from './reads.ts';
import type { Stage } from './stage.ts';

/** `content` is a text of the document that both sides must come to. */
const DOCUMENTS = [
  { name: 'Calc with 1,000 rows', program: calc(1000), content: 'Order 20' },
  { name: 'Writer with 120 paragraphs', program: writer(30), content: 'Order 2' },
  { name: 'a Firefox page of 300 rows', program: firefox(300), content: 'Ship 300' },
];

export async function benchmarkDocuments(stage: Stage): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { name, program, content } of DOCUMENTS) {
    const row = await stage.withApplication(program, async (pid) => {
      await waitForText(stage, pid, content);
      return race<string[]>({
        work: `Read ${name}`,
        peerName: 'pyatspi',
        times: 8,
        rounds: 11,
        ours: () => readLines(stage, pid),
        peer: () => stage.pyatspi({ work: 'list', pid }),
        check: (lines, texts) => sameTexts(lines, texts, content),
      });
    });
    rows.push(row);
  }
  return rows;
}

/** The two trees differ in shape, as where we make one element of a combo box's parts. So what they say is compared too. */
function sameTexts(lines: string[], texts: string[], content: string): string {
  const tree = lines.join('\n');
  const lacking = texts.filter((text) => !tree.includes(text.trim()));
  if (!texts.includes(content)) throw new Error(`The peer did not come to "${content}"`);
  if (lacking.length > texts.length * 0.01 || lines.length < texts.length * 0.9)
    throw new Error(
      `We read ${lines.length} nodes, and the peer ${texts.length}, with: ${lacking.join(', ')}`,
    );
  return `${lines.length} nodes, peer ${texts.length}`;
}
