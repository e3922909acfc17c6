import {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  isCancellation,
  proxyActivities,
  TimeoutFailure,
} from '@temporalio/workflow';
import {
  type Activities,
  isGood,
  lostResult,
  type RunRequest,
  type RunResult,
  verdictAfter,
  type Whereabouts,
} from '../protocol.ts';

/**
 * One run. Temporal's own retries are off, since they cannot tell an attempt that was lost on its way to a
 * worker, which must be repeated, from one that had started, which must not.
 * @public
 */
export async function terminatorRun(request: RunRequest): Promise<RunResult> {
  const { executeRun } = proxyActivities<Activities>({
    startToCloseTimeout: '365 days',
    heartbeatTimeout: request.lostAfterMs,
    retry: { maximumAttempts: 1 },
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    // An eager activity would overtake the queue.
    allowEagerDispatch: false,
  });
  const scope = CancellationScope.current();
  let latest: RunResult | undefined;
  for (;;) {
    const attempt = (latest?.attempts ?? 0) + 1;
    latest = (await executeRun(request, attempt).catch((error) => afterFailure(error, attempt))) ?? latest;
    const verdict = verdictAfter(latest, { retries: request.retries, cancelled: scope.consideredCancelled });
    if (verdict && isGood(verdict)) return verdict;
    // Temporal's own tools show a workflow that returns as a success.
    if (verdict) throw ApplicationFailure.nonRetryable(verdict.message, verdict.status, verdict);
  }
}

function afterFailure(error: unknown, attempts: number): RunResult | undefined {
  if (isCancellation(error)) return undefined;
  const cause = error instanceof ActivityFailure ? error.cause : error;
  if (!(cause instanceof TimeoutFailure)) return { attempts, status: 'interrupted', message: String(cause) };
  // A worker starts nothing until the server has stored its first heartbeat.
  return cause.lastHeartbeatDetails ? lostResult(cause.lastHeartbeatDetails as Whereabouts) : undefined;
}
