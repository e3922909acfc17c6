import {
  Client,
  Connection,
  isGrpcServiceError,
  WorkflowExecutionAlreadyStartedError,
  type WorkflowExecutionInfo,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { AutomationError, messageOf, type Progress } from '@terminator-kit/core';
import { type RunRequest, type RunResult, WORKFLOW_TYPE } from '../protocol.ts';
import { splitRunId } from '../run-ids.ts';
import { type ServerFlags, type ServerSettings, serverSettings, unreachable } from '../settings.ts';
import { type Batch, batchOf } from './batch.ts';
import { labelIn, labelOf, type RunLabel } from './run-label.ts';
import { hasEnded, readState, type RunState } from './run-state.ts';

const CALL_TIMEOUT_MS = 30_000;
const LOOK_MS = 2000;
/** Listings follow the runs themselves by about a second. */
const LISTING_LAG_MS = 5000;
/** gRPC's codes for a call that was cut off or timed out, and a server that is overloaded, failing or down. */
const PASSING_FAULTS = [1, 4, 8, 13, 14];
const WORKFLOW_QUEUE = 1;

interface Listed {
  id: string;
  label: RunLabel;
  submittedAt: Date;
}

/** One queue of a Temporal server, as the commands see it. */
export class FleetClient {
  readonly settings: ServerSettings;
  readonly #client: Client;
  readonly #progress: Progress;

  private constructor(settings: ServerSettings, connection: Connection, progress: Progress) {
    this.settings = settings;
    this.#client = new Client({ connection, namespace: settings.namespace });
    this.#progress = progress;
  }

  static async use<T>(
    flags: ServerFlags,
    progress: Progress,
    work: (fleet: FleetClient) => Promise<T>,
  ): Promise<T> {
    const settings = serverSettings(flags);
    await progress.race(greet(settings));
    const connection = Connection.lazy(settings.connection);
    try {
      return await work(new FleetClient(settings, connection, progress));
    } finally {
      await connection.close();
    }
  }

  /** Gives false, and changes nothing, if a run has or had this id. */
  async start(
    id: string,
    request: RunRequest,
    place: Pick<RunLabel, 'row' | 'rows' | 'shared'> = {},
  ): Promise<boolean> {
    const started = await this.#call(
      () =>
        this.#client.workflow.start(WORKFLOW_TYPE, {
          workflowId: id,
          workflowIdReusePolicy: 'REJECT_DUPLICATE',
          taskQueue: this.settings.queue,
          args: [request],
          memo: { terminator: { ...labelOf(request), ...place } },
        }),
      WorkflowExecutionAlreadyStartedError,
    );
    return started !== undefined;
  }

  state(id: string): Promise<RunState | undefined> {
    return this.#call(() => readState(this.#client.workflow.getHandle(id)), WorkflowNotFoundError);
  }

  /** Waits for the run's end, through any restart of the server. `onLook` gets an error while that is down. */
  async ending(id: string, onLook?: (seen: RunState | Error) => void): Promise<RunState & RunResult> {
    for (;;) {
      const seen = await this.state(id).catch((error: unknown) => {
        if (PASSING_FAULTS.includes(grpcFault(error)?.code ?? -1)) return error as Error;
        throw error;
      });
      if (!seen) throw new AutomationError('NotFound', `The server no longer knows the run ${id}`);
      if (!(seen instanceof Error) && hasEnded(seen)) return seen;
      onLook?.(seen);
      if (seen instanceof Error) await this.#progress.sleep(LOOK_MS);
      else await this.#untilClosed(id, LOOK_MS);
    }
  }

  async requestCancel(id: string): Promise<void> {
    await this.#call(() => this.#client.workflow.getHandle(id).cancel(), WorkflowNotFoundError);
  }

  /** Gives the listing a little time to show every row, and the `expected` runs. */
  async batch(id: string, expected: string[] = []): Promise<Batch | undefined> {
    const deadline = performance.now() + LISTING_LAG_MS;
    for (;;) {
      const batch = batchOf(await this.#list(rowsOf(id)));
      const listed = new Set(batch?.runs.map((run) => run.id));
      const complete = batch?.unsent === 0 && expected.every((run) => listed.has(run));
      if (complete || performance.now() > deadline) return batch;
      await this.#progress.sleep(250);
    }
  }

  /** What the id was used for, if anything. */
  async earlierUse(id: string): Promise<RunLabel | undefined> {
    return (await this.state(id))?.label ?? (await this.#list(rowsOf(id), 1)).map(labelIn)[0];
  }

  /** The queue's latest submissions, a batch counting as one. */
  async latest(count: number): Promise<Listed[]> {
    const found: Listed[] = [];
    const seen: string[] = [];
    while (seen.length < count) {
      const others = seen.map(
        (id) =>
          `WorkflowId != ${JSON.stringify(id)} AND WorkflowId NOT STARTS_WITH ${JSON.stringify(`${id}/`)}`,
      );
      const [next] = await this.#list([`TaskQueue = '${this.settings.queue}'`, ...others].join(' AND '), 1);
      if (!next) break;
      const [{ id }, label] = [splitRunId(next.workflowId), labelIn(next)];
      seen.push(id);
      if (label) found.push({ id, label, submittedAt: next.startTime });
    }
    return found;
  }

  async unfinishedRows(id: string): Promise<number> {
    const query = ours(`${rowsOf(id)} AND ExecutionStatus = 'Running'`);
    return (await this.#call(() => this.#client.workflow.count(query)))?.count ?? 0;
  }

  /** The server remembers a worker for five minutes after its last request for work. */
  async workers(): Promise<{ name: string; seen_at: Date }[]> {
    const { namespace, queue } = this.settings;
    const request = { namespace, taskQueue: { name: queue }, taskQueueType: WORKFLOW_QUEUE };
    const reply = await this.#call(() => this.#client.workflowService.describeTaskQueue(request));
    return (reply?.pollers ?? []).map(({ identity, lastAccessTime }) => ({
      name: identity ?? '',
      seen_at: new Date(Number(lastAccessTime?.seconds) * 1000),
    }));
  }

  async #list(condition: string, limit = Infinity): Promise<WorkflowExecutionInfo[]> {
    const listing = this.#client.workflow.list({ query: ours(condition), pageSize: Math.min(limit, 1000) });
    const iterator = listing[Symbol.asyncIterator]();
    const found: WorkflowExecutionInfo[] = [];
    while (found.length < limit) {
      const next = await this.#call(() => iterator.next());
      if (!next || next.done) break;
      found.push(next.value);
    }
    return found;
  }

  /** Gives undefined for the `expected` kind of error. */
  async #call<T>(work: () => Promise<T>, expected?: new (...args: never[]) => Error): Promise<T | undefined> {
    try {
      this.#progress.throwIfEnded();
      return await this.#progress.race(this.#client.withDeadline(Date.now() + CALL_TIMEOUT_MS, work));
    } catch (error) {
      this.#progress.throwIfEnded();
      if (expected && error instanceof expected) return undefined;
      const fault = grpcFault(error) ?? error;
      const message = `Temporal at ${this.settings.connection.address}: ${messageOf(fault)}`;
      throw new AutomationError('PlatformError', message, { cause: fault });
    }
  }

  /** This only wakes a waiter early. Its next look tells how the run ended, or what is wrong. */
  async #untilClosed(id: string, timeoutMs: number): Promise<void> {
    const handle = this.#client.workflow.getHandle(id);
    await this.#progress
      .within({ timeoutMs }, ({ signal }) => this.#client.withAbortSignal(signal, () => handle.result()))
      .catch(() => undefined);
  }
}

/** Without the SDK's retries, which take 20 s to report a wrong address. */
async function greet(settings: ServerSettings): Promise<void> {
  const connection = Connection.lazy({ ...settings.connection, interceptors: [] });
  try {
    await connection.withDeadline(Date.now() + CALL_TIMEOUT_MS, () =>
      connection.workflowService.describeNamespace({ namespace: settings.namespace }),
    );
  } catch (error) {
    throw unreachable(settings, error);
  } finally {
    await connection.close();
  }
}

const ours = (condition: string): string => `WorkflowType = '${WORKFLOW_TYPE}' AND ${condition}`;
const rowsOf = (id: string): string => `WorkflowId STARTS_WITH '${id}/'`;
function grpcFault(error: unknown): (Error & { code: number }) | undefined {
  if (isGrpcServiceError(error)) return error;
  return error instanceof Error ? grpcFault(error.cause) : undefined;
}
