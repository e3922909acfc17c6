import { commandPath } from '@terminator-kit/core';
import { basename, join } from 'node:path';
import { givenInputs } from '../actions/find-action.ts';
import type { Variables } from '@terminator-kit/job-model';
import { ownCommand } from '../launch/bin-directory.ts';
import { firstLine } from '../report/plain-lines.ts';
import { workingDirectory } from '../steps/working-directory.ts';
import { NamelessOutput } from '../steps/nameless-output.ts';
import { runProcess } from '../steps/run-process.ts';
import { processEnvironment } from '../steps/step-environment.ts';
import type { Failure } from '../steps/step-types.ts';
import type { ActiveUse } from '../actions/action-use.ts';
import { describeEvidence } from './evidence.ts';
import { type Course, failedAtCheck } from './failed-check.ts';
import { keepSequenceRun } from './sequence-runs.ts';
import { faultIn, parseObject } from './step-inputs.ts';

const INPUTS = { display: ['private', 'current'], expect: ['success', 'failed-check'] };
const MAX_RECORD_BYTES = 256 * 1024 * 1024;
/** Kept back from the step's time limit, for reading the screen and removing the display. */
const EVIDENCE_MS = 10_000;
/** No change to the project mends these. */
const MACHINE_FAULTS = ['MissingDependency', 'UnsupportedPlatform'];

/** A run's record, or the error that kept it from starting. */
interface Printed extends Course {
  parsed_output?: unknown;
  message?: string;
  hint?: string;
}

/** `uses: terminator/run`. The sequence runs in a process of its own, which keeps displays apart. */
export async function runSequenceStep(active: ActiveUse): Promise<Failure | undefined> {
  const { list, label, exports } = active;
  const { session, frame } = list.attempt;
  const settings = givenInputs(active);
  const fault = faultIn('terminator/run', settings, INPUTS);
  if (fault) return { message: fault, final: true };

  exports.outputs.status = 'failed';
  const startedAt = new Date().toISOString();
  const { exitCode, printed } = await runSequence(active, settings);
  if (!printed) return { message: `the sequence ended with code ${exitCode}, and gave no result` };
  const { parsed_output: output, results } = printed;
  if (output !== undefined) exports.outputs.parsed_output = JSON.stringify(output);
  const { masker } = session.launch;
  const kept = {
    ...masker.maskFields({ job: frame.label, step: label }),
    startedAt,
    record: masker.mask(printed),
  };
  const folder = results && keepSequenceRun(session.run.directory, kept);
  const showsBug = settings.expect?.toLowerCase() === 'failed-check';
  if (exitCode === 0) {
    exports.outputs.status = 'success';
    return showsBug ? { message: `${settings.sequence} passes, so it does not show the bug` } : undefined;
  }

  const { failure = {}, message = 'Its output parser skipped the run', hint } = printed;
  const { error = [message, hint].filter(Boolean).join('\n'), screenshot_path: screenshot } = failure;
  const { error_type = '' } = failure;
  const foundDesktop = Boolean(screenshot ?? failure.ui_tree);
  const screenshot_path = folder && screenshot && join(folder, basename(screenshot));
  const evidence = describeEvidence({ ...failure, error, screenshot_path });
  exports.outputs.evidence = masker.maskText(evidence);
  if (showsBug && failedAtCheck(printed)) return undefined;
  const cause = `${failure.step ? `"${failure.step}": ` : ''}${firstLine(error)}`;
  return {
    message: showsBug
      ? `${settings.sequence} fails, but not at a check after its last action. ${cause}`
      : cause,
    evidence,
    final: MACHINE_FAULTS.includes(error_type) || (error_type === 'PlatformError' && !foundDesktop),
  };
}

async function runSequence(
  active: ActiveUse,
  { sequence = '', inputs, display }: Partial<Variables>,
): Promise<{ exitCode: number; printed: Printed | undefined }> {
  const { scope, directory, progress } = active;
  // Inputs may be secrets, and other users can read a command line. The sequence must not cut through any.
  const secrets = active.list.attempt.session.launch.masker.known.map(({ text }) => text);
  const input = `${JSON.stringify(secrets)}\n${inputs || '{}'}`;
  // A log or a saved state of its own would hold the job's secrets, and the state would litter the checkout.
  const flags = ['--json', '--once', '--no-log', '--no-state', '--from-job'];
  const leftMs = progress.remainingMs;
  if (leftMs !== Infinity)
    flags.push(`--deadline=${Math.round(Date.now() + leftMs - Math.min(leftMs / 3, EVIDENCE_MS))}`);
  const where = `--display=${display?.toLowerCase() || 'private'}`;
  const record = new NamelessOutput(join(directory, 'record.json'));
  try {
    const exitCode = await runProcess(active, {
      argv: [
        ownCommand()[0],
        commandPath('terminator'),
        'mcp',
        'run',
        ...flags,
        where,
        '--',
        sequence.trim(),
      ],
      cwd: workingDirectory(active, scope),
      env: processEnvironment(active, {}),
      input,
      stdout: record.descriptor,
    });
    return { exitCode, printed: parseObject(record.read("The sequence's record", MAX_RECORD_BYTES)) };
  } finally {
    record.close();
  }
}
