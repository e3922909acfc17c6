import {
  ADAPTERS,
  type AgentName,
  type AgentRequest,
  AgentStream,
  readOutcome,
} from '@terminator-kit/agents';
import { addUsage, NO_USAGE } from '@terminator-kit/run-registry';
import type { Conversation } from '../../run/saved-run.ts';
import { runProcess } from '../../steps/run-process.ts';
import type { ActiveStep } from '../../steps/step-types.ts';
import type { AgentWitness } from './agent-witness.ts';
import { budgetFault, usdLeft } from './budget.ts';

const WATCH_MS = 200;
/** A server that an agent left in the background can keep it from exiting after its verdict. */
const LINGER_MS = 15_000;

export interface AgentRun {
  active: ActiveStep;
  name: AgentName;
  cwd: string;
  request: Omit<AgentRequest, 'message' | 'resume' | 'usd'>;
  /** Part of the saved run, and kept up to date here. */
  conversation: Conversation;
  witness: AgentWitness;
}

export interface Exchange {
  stream: AgentStream;
  /** Absent when the budget stopped it. */
  exitCode?: number;
}

/** Gives the agent one message, and follows it until it exits or the budget is spent. */
export async function exchange(run: AgentRun, message: string): Promise<Exchange> {
  const { active, name, cwd, request, conversation, witness } = run;
  const { session } = active.list.attempt;
  const adapter = ADAPTERS[name];
  const invocation = adapter.invoke({ ...request, message, resume: conversation.id, usd: usdLeft(session) });
  // OpenCode works where PWD says.
  const env = { ...request.env, PWD: cwd, ...invocation.env };
  const heard = session.saved.news?.length ?? 0;
  const stop = new AbortController();
  let lastEventAt = performance.now();
  const watchBudget = (): void => void (budgetFault(session, name, witness.usage) && stop.abort());

  const stream = new AgentStream(adapter, env, conversation.usage ?? NO_USAGE, {
    plain: (line) => void active.output.print(`${line}\n`),
    event(event) {
      lastEventAt = performance.now();
      witness.see(event);
      if (event.type === 'conversation') conversation.id = event.id;
      else if (event.type !== 'usage') return;
      else
        Object.assign(conversation, { heard, usage: addUsage(conversation.usage ?? NO_USAGE, event.usage) });
      session.run.keep(() => session.save());
      watchBudget();
    },
  });
  const look = (): void => {
    try {
      stream.readJournal();
    } catch {
      // The agent's last word gives the figures too.
    }
    // An agent in another job may have spent it.
    watchBudget();
    if (performance.now() - lastEventAt > LINGER_MS && stream.result && readOutcome(stream.lastWords))
      stop.abort();
  };
  const timer = setInterval(look, WATCH_MS);
  try {
    const launch = { argv: [name, ...invocation.args], cwd, env, input: invocation.input };
    const exitCode = await active.progress.within({ signal: stop.signal }, (progress) =>
      // Apart from stderr, which could otherwise land in the middle of a long record.
      runProcess({ ...active, progress }, { ...launch, stdout: 'pipe', read: () => stream.reader() }),
    );
    return { stream, exitCode };
  } catch (error) {
    if (!stop.signal.aborted || active.progress.signal.aborted) throw error;
    return { stream, exitCode: budgetFault(session, name, witness.usage) ? undefined : 0 };
  } finally {
    clearInterval(timer);
    look();
  }
}
