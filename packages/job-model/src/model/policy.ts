/** What a file's keys and place say about whom it was written for. */
interface Origin {
  /** It has none of workflow-mcp's own keys. */
  onlyGitHubKeys: boolean;
  /** The repository whose `.github/workflows/` holds it. */
  repository: string | undefined;
}

/** What a launch adds to that. */
export interface Occasion {
  /** The file is handed a task, so its jobs are expected to leave work in the checkout. */
  hasPrompt?: boolean;
  /** Hosted, whatever its keys and place. */
  github?: boolean;
  inPlace?: boolean;
}

/** Every behaviour in which files differ. Other code reads these fields, and never asks whose file it is. */
export interface Policy {
  /** Jobs are treated as GitHub's machines would treat them: `runs-on` names a system, and the host is left alone. */
  isHosted: boolean;
  /** Each job and leg starts in an empty folder, which `actions/checkout` fills. */
  givesJobsWorkspaces: boolean;

  /** An unquoted `01234` or `1.10` is a number, and so loses its spelling. */
  readsNumbersAsGitHub: boolean;
  /** No job may be called `pre`, `post` or `repair`. */
  reservesBlockNames: boolean;
  /** An unknown key is an error rather than a warning, except under a trigger. */
  refusesUnknownKeys: boolean;
  /** A condition that reads a context which GitHub withholds from it gets a warning. */
  warnsOfWithheldContexts: boolean;

  /** Inputs keep their types. Otherwise a number is text, and a boolean also equals its text. */
  hasTypedInputs: boolean;
  /** An input that no trigger declares stops the launch. */
  refusesUndeclaredInputs: boolean;
  /** Scripts can count on `INPUT_*`, which then replace variables of those names that the file declares. */
  promisesInputVariables: boolean;
  /** The `env` context also holds the host's variables and `INPUT_*`. */
  envContextSeesHost: boolean;
  /** Steps get `CI` and `GITHUB_ACTIONS`. Agents' terminal interfaces switch themselves off when they see them. */
  setsCiVariables: boolean;
  /** `MAX_RETRIES` in the file's `env` is meant for the runner, not for the scripts. */
  readsMaxRetries: boolean;
  /** A launch from any folder below this one runs here. */
  launchRoot: string | undefined;

  /** A failure counts for the jobs that do not need the failed one, too. */
  failureReachesEveryJob: boolean;
  /** A stop bars every job, and a failure all that call neither `always()` nor `failure()`, whatever else `if` says. */
  haltOverrulesConditions: boolean;
  /** The limit of a job that sets none. */
  defaultJobMinutes: number | undefined;
  /** What other jobs see of one that ran out of time. */
  timedOutJobResult: 'cancelled' | 'failure';

  /** A remote action that is wrongly named or broken fails the job before its first step. */
  checksActionsFirst: boolean;
  /** An action in the workspace has its `pre` script run. */
  runsLocalPreScripts: boolean;
}

const GITHUB_JOB_MINUTES = 360;

export function policyFor({ onlyGitHubKeys, repository }: Origin, occasion: Occasion): Policy {
  const gitHubWouldRunIt = onlyGitHubKeys && repository !== undefined;
  const isHosted = occasion.github === true || (gitHubWouldRunIt && !occasion.hasPrompt);
  return {
    isHosted,
    givesJobsWorkspaces: isHosted && !occasion.inPlace,

    readsNumbersAsGitHub: onlyGitHubKeys,
    reservesBlockNames: !onlyGitHubKeys,
    refusesUnknownKeys: gitHubWouldRunIt,
    warnsOfWithheldContexts: onlyGitHubKeys,

    hasTypedInputs: onlyGitHubKeys,
    refusesUndeclaredInputs: gitHubWouldRunIt,
    promisesInputVariables: !onlyGitHubKeys,
    envContextSeesHost: !onlyGitHubKeys,
    setsCiVariables: onlyGitHubKeys,
    readsMaxRetries: !gitHubWouldRunIt,
    launchRoot: gitHubWouldRunIt ? repository : undefined,

    failureReachesEveryJob: !onlyGitHubKeys,
    haltOverrulesConditions: !onlyGitHubKeys,
    defaultJobMinutes: gitHubWouldRunIt ? GITHUB_JOB_MINUTES : undefined,
    timedOutJobResult: onlyGitHubKeys ? 'cancelled' : 'failure',

    checksActionsFirst: onlyGitHubKeys,
    runsLocalPreScripts: !onlyGitHubKeys,
  };
}
