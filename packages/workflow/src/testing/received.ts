import fc from 'fast-check';
import { workbench } from './sequence.ts';

const MARKS = [...'\'"`\\$(){}[]<>|&;*?~!#%^=,.@- \t\n\ré😀’“'];
const PHRASES = [
  '$(echo ran)',
  '${x}',
  '${{ v }}',
  '\nEOF\n',
  '"@',
  "\n'@",
  '*/',
  '%PATH%',
  '_placeholder_0_',
  '007',
];

/** Seeded, so that a failure can be repeated. */
export function awkwardTexts(count) {
  const unit = fc.oneof(fc.constantFrom(...MARKS, ...PHRASES), fc.string({ unit: 'grapheme', maxLength: 2 }));
  const all = [...MARKS, ...PHRASES, 'end'].join('');
  return ['', all, ...fc.sample(fc.string({ unit, minLength: 1 }), { seed: 17, numRuns: count })];
}

/** Runs one step that has a line for each value, made by putting its placeholder in the place of each V. */
export async function runWithEach(values, args, line, frame = (lines) => lines.join('\n')) {
  const lines = values.map((_, index) => line.replace(/\bV\b/g, () => `\${{ v[${index}] }}`));
  const steps = [{ tool_name: 'run_command', arguments: { ...args, run: frame(lines) } }];
  const { failure, results } = await workbench().execute({ steps, inputs: { v: values } });
  if (failure) throw new Error(failure.error);
  return results[0].result.content[0];
}
