import { entryPath, readJson, readTextFile } from '@terminator-kit/core';
import { basename, join } from 'node:path';
import type { ActiveUse } from '../actions/action-use.ts';
import { givenInputs } from '../actions/find-action.ts';
import { ownCommand } from '../launch/bin-directory.ts';
import { firstLine } from '../report/plain-lines.ts';
import { runProcess } from '../steps/run-process.ts';
import { processEnvironment } from '../steps/step-environment.ts';
import type { Failure } from '../steps/step-types.ts';
import { workingDirectory } from '../steps/working-directory.ts';
import { quoted } from './evidence.ts';
import { nextFolderIn } from './sequence-runs.ts';
import { faultIn, parseObject } from './step-inputs.ts';

const FOLDER = 'comparisons';
const INPUTS = {
  base: undefined,
  build: undefined,
  copy: undefined,
  home: ['empty', 'real'],
  expect: ['any', 'same', 'different'],
};

/** The part of a comparison that decides the step. */
interface Verdict {
  verdict: 'same' | 'different' | 'failed';
  message: string;
  workFailure?: string;
}

/** `uses: terminator/compare`. */
export async function runCompareStep(active: ActiveUse): Promise<Failure | undefined> {
  const { list, label, exports, scope } = active;
  const { session, frame } = list.attempt;
  const { masker } = session.launch;
  const settings = givenInputs(active);
  const fault = faultIn('terminator/compare', settings, INPUTS);
  if (fault) return { message: fault, final: true };

  const { sequence = '', base, build, inputs, copy = '', home, expect } = settings;
  const folder = nextFolderIn(join(session.run.directory, FOLDER));
  const request = {
    sequence: sequence.trim(),
    base: base?.trim() || frame.setting.base || frame.setting.checkout.sha || 'HEAD',
    build,
    inputs: parseObject(inputs || '{}'),
    copy: copy.split('\n').flatMap((glob) => glob.trim() || []),
    realHome: home?.toLowerCase() === 'real',
    secrets: masker.known.map(({ text }) => text),
    origin: masker.maskText(`${frame.label} › ${label}`),
    folder,
  };
  exports.outputs.status = 'failed';
  const exitCode = await runProcess(active, {
    argv: [ownCommand()[0], entryPath('compare-step')],
    cwd: workingDirectory(active, scope),
    env: processEnvironment(active, {}),
    input: JSON.stringify(request),
  });
  const found = readJson<Verdict>(join(folder, 'comparison.json'));
  if (!found) return { message: `the comparison ended with code ${exitCode}, and gave no result` };

  const { verdict, message, workFailure } = found;
  // From the run's directory, since that moves.
  const [summary, report] = ['summary.txt', 'report.html'].map(
    (name) => `${FOLDER}/${basename(folder)}/${name}`,
  );
  Object.assign(exports.outputs, { status: verdict, summary, report });
  const text = readTextFile(join(folder, 'summary.txt')).replace(/\nPictures: .*\n$/, '');
  const evidence = quoted(text);
  if (workFailure) return { message: `it fails on the working tree: ${firstLine(workFailure)}`, evidence };
  // No change to the working tree mends the base, or the request.
  if (verdict === 'failed') return { message: firstLine(message), evidence, final: true };
  if (!['any', verdict].includes(expect?.toLowerCase() || 'any'))
    return { message: `the screens should be ${expect}: ${message}`, evidence };
  session.reporter.summarize(frame.label, text);
  return undefined;
}
