import { AutomationError, namesIn, writeAtomically } from '@terminator-kit/core';
import { runProgram, variableOf, withLock } from '@terminator-kit/process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import which from 'which';
import type { Wanted } from './tool.ts';

const INSTALLERS = ['micromamba', 'mamba', 'conda'];
const FETCH_TIMEOUT_MS = 30 * 60_000;
/** Written last, so that an install which was cut off is never used. */
const COMPLETE = '.complete';

interface Reply {
  actions?: { LINK?: { name: string; version: string }[] };
}

/** The versions of one conda-forge package that have been fetched, each in an environment of its own. */
export class ToolCache {
  readonly #root: string;
  readonly #package: string;
  readonly #hostEnv: NodeJS.ProcessEnv;
  readonly #signal: AbortSignal;

  constructor(toolCache: string, condaPackage: string, hostEnv: NodeJS.ProcessEnv, signal: AbortSignal) {
    this.#root = join(toolCache, 'conda-forge');
    this.#package = condaPackage;
    this.#hostEnv = hostEnv;
    this.#signal = signal;
  }

  /** The newest environment in the range that is here already. */
  find(range: string): string | undefined {
    const versions = namesIn(this.#folder('')).filter((name) =>
      existsSync(join(this.#folder(name), COMPLETE)),
    );
    const version = maxSatisfying(versions, range);
    return version === null ? undefined : this.#folder(version);
  }

  /** The environment of the newest version that conda-forge has for `wanted`. */
  async fetch({ range = '', behindNewest }: Wanted, onFetch: (version: string) => void): Promise<string> {
    mkdirSync(this.#folder(''), { recursive: true });
    // Runs share the installer's own downloads too.
    const limit = { signal: this.#signal, timeoutMs: FETCH_TIMEOUT_MS };
    return withLock(
      join(this.#root, 'lock'),
      async () => {
        let version = await this.#resolve(range);
        if (behindNewest) {
          const [major, minor] = version.split('.').map(Number);
          version = await this.#resolve(`>=${major}.${(minor ?? 0) - behindNewest}.0 <${major}.${minor}.0`);
        }
        const folder = this.#folder(coerce(version)?.version ?? version);
        if (existsSync(join(folder, COMPLETE))) return folder;
        onFetch(version);
        // An environment holds its own path, so it cannot be built elsewhere and moved in.
        rmSync(folder, { recursive: true, force: true });
        await this.#create(folder, `${this.#package}==${version}`);
        writeAtomically(join(folder, COMPLETE), '');
        return folder;
      },
      limit,
    );
  }

  #folder(version: string): string {
    return join(this.#root, this.#package, version);
  }

  async #resolve(range: string): Promise<string> {
    const reply = await this.#create(this.#folder('unused'), this.#package + condaRange(range), '--dry-run');
    const version = reply.actions?.LINK?.find(({ name }) => name === this.#package)?.version;
    if (version !== undefined) return version;
    throw new AutomationError('NotFound', `the installer named no version of ${this.#package}`);
  }

  async #create(prefix: string, spec: string, ...flags: string[]): Promise<Reply> {
    const path = variableOf(this.#hostEnv, 'PATH') ?? '';
    const installer = INSTALLERS.find((name) => which.sync(name, { path, nothrow: true }));
    if (installer === undefined) {
      throw new AutomationError('MissingDependency', 'nothing here can fetch it', {
        hint: 'Install micromamba, mamba or conda, or put that version on PATH.',
      });
    }
    const settings = join(this.#hostEnv.HOME ?? homedir(), '.condarc');
    const env = {
      // The person's mirrors and proxies count, but their list of environments is not added to.
      ...(existsSync(settings) && { CONDARC: settings }),
      ...this.#hostEnv,
      HOME: this.#root,
      CONDA_PKGS_DIRS: join(this.#root, 'downloads'),
    };
    const source = ['--override-channels', '--channel', 'conda-forge'];
    const args = ['create', '--yes', '--quiet', '--json', ...source, '--prefix', prefix, ...flags, spec];
    const options = { env, signal: this.#signal, timeoutMs: FETCH_TIMEOUT_MS };
    const { exitCode, stdout, stderr } = await runProgram(installer, args, options);
    if (exitCode === 0) return JSON.parse(stdout) as Reply;
    const isUnknown = /solver_problems|PackagesNotFound|Unsatisfiable/.test(stdout);
    throw new AutomationError(
      'NotFound',
      isUnknown ? 'conda-forge has no such version' : `${installer} failed: ${(stderr || stdout).trim()}`,
    );
  }
}

/** A range as semver has normalised it, such as `>=20.0.0 <21.0.0-0||22.1.0`, in conda's spelling. */
export function condaRange(range: string): string {
  if (range === '*') return '';
  const comparator = (text: string): string => text.replace(/^(?=\d)/, '==').replace(/-0$/, 'a0');
  return range
    .split('||')
    .map((all) => all.split(' ').map(comparator).join(','))
    .join('|');
}
