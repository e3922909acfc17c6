import { isRecord } from '@terminator-kit/core';
import { matchesAny, resolveValue, toText } from '@terminator-kit/job-model';
import { type JobPlace, jobScope } from '../run/frames.ts';

type Words = Partial<Record<string, RegExp>>;

/** By Node's name for each. Other providers' labels hold the same words, as `depot-ubuntu-22.04-arm` does. */
const SYSTEMS: Words = {
  linux: /\b(ubuntu|linux|debian)(?![a-z])/i,
  win32: /\b(windows|win(32|64))(?![a-z])/i,
  darwin: /\b(macos|mac|osx|darwin)(?![a-z])/i,
};
const PROCESSORS: Words = { arm64: /\b(arm|arm64|aarch64)\b/i, x64: /\b(x64|x86|amd64|intel)\b/i };

/** The first of the labels that names another system or processor than the host's. */
export function foreignLabel(labels: string[], host: { platform: string; arch: string }): string | undefined {
  const namesOther = (words: Words, own: string, text: string): boolean =>
    !words[own]?.test(text) && Object.values(words).some((pattern) => pattern?.test(text));
  return labels.find((label) => {
    const text = label.replaceAll('_', '-');
    return namesOther(SYSTEMS, host.platform, text) || namesOther(PROCESSORS, host.arch, text);
  });
}

/** The `runs-on` label that keeps a hosted job from running on this host, if one does. */
export function otherSystemOf(place: JobPlace): string | undefined {
  const { job, call, setting } = place;
  if (!call.workflow.policy.isHosted || job['runs-on'] === undefined) return undefined;
  const asked = resolveValue(job['runs-on'], jobScope(place));
  const labels = [isRecord(asked) ? (asked.labels ?? []) : asked].flat().map(toText);
  if (labels.some((label) => matchesAny(label, setting.launch.hosting.hostLabels))) return undefined;
  // In a dry run, a label that only running can give is still an expression.
  return foreignLabel(
    labels.filter((label) => !label.includes('${{')),
    process,
  );
}
