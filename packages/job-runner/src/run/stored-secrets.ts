import {
  AutomationError,
  Concealer,
  FingerprintFile,
  NAMELESS,
  readTextFile,
  type Secrets,
  unlessMissing,
  writeAtomically,
} from '@terminator-kit/core';
import { type Job, own, type Variables } from '@terminator-kit/job-model';
import {
  type ActiveRun,
  masksPathOf,
  OWNER_ENV,
  type RunRecord,
  shellWord,
  suggestCommand,
} from '@terminator-kit/run-registry';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type KeptWorkspace, SAVED_VERSION, type SavedRun } from './saved-run.ts';

/** What a launch was asked to do, as its record keeps it. */
type Request = Pick<RunRecord, 'prompt' | 'env' | 'inputs'>;

const GIVE_MASKED = 'Give the value with --secret MASKED=VALUE, under that name or any other.';

/** Keeps a run's secrets out of what is stored for its recovery, and puts them back. */
export class StoredSecrets {
  readonly #masker: Secrets;
  readonly #concealer: Concealer;
  readonly #fingerprints: FingerprintFile;

  constructor(masker: Secrets, given: Variables, registryHome: string) {
    this.#masker = masker;
    this.#concealer = new Concealer(masker, {
      given: new Map(Object.entries(given)),
      opening: '<secret:',
      keyFolder: registryHome,
    });
    this.#fingerprints = new FingerprintFile(registryHome);
  }

  /** Masks what the earlier attempts masked. */
  recall(runDirectory: string): void {
    this.#fingerprints.recall(masksPathOf(runDirectory), this.#masker);
  }

  /** Notes each secret for later attempts, and calls `restate` when one comes that may be in what is stored. */
  follow(run: ActiveRun, restate: () => void): void {
    let isLate = false;
    this.#masker.watch(({ text }) => {
      this.#fingerprints.append(masksPathOf(run.directory), text);
      if (isLate) restate();
    });
    isLate = true;
  }

  concealRequest({ prompt, env, inputs }: Request): Request {
    const owner = env?.[OWNER_ENV];
    return {
      prompt: this.#concealer.conceal(prompt),
      // The registry reads the owner for itself.
      env: env && { ...this.#concealer.conceal(env), ...(owner !== undefined && { [OWNER_ENV]: owner }) },
      inputs: this.#concealer.conceal(inputs),
    };
  }

  /** Takes the secrets that are known by now out of the record, and out of the prompt's copy. */
  restateRequest(run: ActiveRun, request: Request): void {
    const { prompt, env, inputs } = run.record;
    const concealed = this.concealRequest(request);
    if (isDeepStrictEqual(concealed, { prompt, env, inputs })) return;
    run.update(concealed);
    this.maskFiles(run, ['context.md']);
  }

  /** Masks, where they lie, texts in the run directory that are written for people and agents to read. */
  maskFiles({ directory }: ActiveRun, names: readonly string[]): void {
    if (this.#masker.isEmpty) return;
    for (const path of names.map((name) => join(directory, name))) {
      // A link may lead to a file of the user's.
      const text = unlessMissing(() => lstatSync(path))?.isFile() ? textOf(path) : '';
      const masked = this.#masker.maskText(text);
      if (masked !== text) writeAtomically(path, masked);
    }
  }

  revealRequest(record: RunRecord, saved: SavedRun | undefined): RunRecord {
    const reveal = <T>(what: string, stored: T): T => this.#require(what, stored, saved);
    const { prompt, env, inputs } = record;
    return {
      ...record,
      prompt: reveal('prompt', prompt),
      env: reveal('variables', env),
      inputs: reveal('inputs', inputs),
    };
  }

  concealRun({ withheld, ...saved }: SavedRun): SavedRun {
    const { settings, position, outputs, parts, uploads } = saved;
    const { repair, halt, raised } = position;
    const conceal = <T>(data: T): T => this.#concealer.conceal(data);
    const mask = (text: string): string => this.#masker.maskText(text);
    return {
      ...saved,
      version: SAVED_VERSION,
      news: saved.news?.map(mask),
      conversations:
        saved.conversations &&
        byJob(saved.conversations, (one) => ({ ...one, ending: one.ending && mask(one.ending) })),
      summary: saved.summary && mask(saved.summary),
      revisions: saved.revisions?.map(mask),
      resolving: saved.resolving && { ...saved.resolving, task: mask(saved.resolving.task) },
      settings: { ...settings, payload: conceal(settings.payload), vars: conceal(settings.vars) },
      position: {
        ...position,
        repair: repair && { ...repair, issue: mask(repair.issue) },
        halt: halt && { ...halt, message: mask(halt.message) },
        waits:
          position.waits &&
          byJob(position.waits, (wait) => ({
            ...wait,
            question: this.#masker.maskFields(wait.question),
            progress: conceal(wait.progress),
          })),
        raised: raised.map((request) => ({ ...request, body: mask(request.body) })),
      },
      outputs: { ...withheld, ...byJob(outputs, conceal) },
      parts: byJob(parts, conceal),
      uploads: conceal(uploads),
      workspaces: conceal(saved.workspaces),
      resumedAt: conceal(saved.resumedAt),
      notRun: conceal(saved.notRun),
    };
  }

  revealRun(stored: SavedRun): SavedRun {
    const { payload, vars } = stored.settings;
    const settings = {
      ...stored.settings,
      payload: this.#require('event', payload, stored),
      vars: this.#require('vars', vars, stored),
    };
    // Version 1 concealed nothing else.
    if (stored.version === 1) return { ...stored, settings };
    const outputs = this.#revealEach(stored.outputs);
    const withheld = Object.entries(stored.outputs).filter(([job]) => !Object.hasOwn(outputs, job));
    return {
      ...stored,
      settings,
      position: { ...stored.position, waits: this.#revealWaits(stored) },
      outputs,
      withheld: Object.fromEntries(withheld),
      // A part that is left out runs again with the rest of its job.
      parts: byJob(stored.parts, (parts) => this.#revealEach(parts)),
      uploads: stored.uploads && this.#revealEach(stored.uploads),
      workspaces: stored.workspaces && this.#revealWorkspaces(stored.workspaces),
      resumedAt: this.#concealer.reveal(stored.resumedAt).data,
      notRun: this.#concealer.reveal(stored.notRun).data,
    };
  }

  /** One whose steps handed on a masked value is still known, but its job cannot go on in it. */
  #revealWorkspaces(stored: Record<string, KeptWorkspace>): Record<string, KeptWorkspace> {
    const bare = byJob(stored, (kept) => ({ ...kept, checkpoint: undefined }));
    return { ...this.#revealEach(bare), ...this.#revealEach(stored) };
  }

  #revealWaits(stored: SavedRun): SavedRun['position']['waits'] {
    const { waits } = stored.position;
    return (
      waits &&
      byJob(waits, (wait) => ({ ...wait, progress: this.#require('waiting job', wait.progress, stored) }))
    );
  }

  /** The entries that can be revealed whole. */
  #revealEach<T>(stored: Record<string, T>): Record<string, T> {
    const entries = Object.entries(stored).map((entry) => this.#concealer.reveal(entry));
    return Object.fromEntries(entries.flatMap(({ data, lacking }) => (lacking.length > 0 ? [] : [data])));
  }

  #require<T>(what: string, stored: T, saved: SavedRun | undefined): T {
    const { data, lacking } = this.#concealer.reveal(stored);
    // Before version 2, what only looked like a mark was stored as it stood.
    const name = saved?.version === 1 ? undefined : lacking[0];
    if (name === undefined || !saved) return data;
    const [secret, hint] =
      name === NAMELESS
        ? ['a value that a step masked', GIVE_MASKED]
        : [`the value that the secret ${name} had`, 'Give the same value again, or start a new run.'];
    throw new AutomationError('InvalidArgument', `This run's ${what} cannot be restored without ${secret}`, {
      hint,
    });
  }
}

/** Refuses to run a job without an output that an earlier attempt could not store. */
export function requireOutputs(job: Pick<Job, 'id' | 'needs'>, saved: SavedRun, record: RunRecord): void {
  const source = job.needs.find((id) => own(saved.withheld ?? {}, id) && !own(saved.outputs, id));
  if (source === undefined) return;
  const again = suggestCommand('recover-workflow', record, '--job', shellWord(source));
  throw new AutomationError(
    'InvalidArgument',
    `"${job.id}" needs the outputs of "${source}", which hold a masked value and so were not stored`,
    { hint: `${GIVE_MASKED} Or have them made again: ${again}` },
  );
}

/** Empty for a file that is not text. */
export function textOf(path: string): string {
  try {
    return readTextFile(path);
  } catch {
    return '';
  }
}

function byJob<T>(values: Record<string, T>, change: (value: T) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(values).map(([job, value]) => [job, change(value)]));
}
