import { ADAPTERS, type AgentName } from '@terminator-kit/agents';
import { formatTokens, formatUsd, NO_USAGE, tokensOf, type Usage } from '@terminator-kit/run-registry';
import type { Budget } from '../../run/saved-run.ts';
import type { Session } from '../../run/session.ts';
import type { Launch } from '../../run/setting.ts';

export function budgetOf({ workflow, settings }: Launch): Budget {
  return { ...workflow.file.budget, ...settings.budget };
}

export function usdLeft({ launch, run }: Session): number | undefined {
  const { usd } = budgetOf(launch);
  return usd && Number((usd - (run.record.usage?.cost_usd ?? 0)).toFixed(9));
}

/** Why the agent may not go on. `usage` is what it has reported in this attempt at its step. */
export function budgetFault(session: Session, agent: AgentName, usage?: Usage): string | undefined {
  const uncounted = unpriced(session.launch, agent, usage);
  return overspend(session) ?? (uncounted?.isFatal ? uncounted.message : undefined);
}

/** Why no agent of the run may go on. */
function overspend({ launch, run }: Session): string | undefined {
  const { usd = Infinity, tokens = Infinity } = budgetOf(launch);
  const { usage = NO_USAGE } = run.record;
  const cost = usage.cost_usd ?? 0;
  const spent = (limit: string, used: string, flag: string): string =>
    `the budget of ${limit} is spent (${used} used). The work is kept: recover the run with a higher ${flag}`;
  if (cost >= usd) return spent(formatUsd(usd), formatUsd(cost), '--budget-usd');
  if (tokensOf(usage) < tokens) return undefined;
  return spent(formatTokens(tokens), formatTokens(tokensOf(usage)), '--budget-tokens');
}

/**
 * What a budget in dollars comes to if the agent gives no cost, as some never do, and others for a model whose
 * price they do not know. That is fatal unless tokens hold the agent.
 */
export function unpriced(
  launch: Launch,
  agent: AgentName,
  usage?: Usage,
): { message: string; isFatal: boolean } | undefined {
  const { usd, tokens } = budgetOf(launch);
  const { reportsCost, stopsAtCost } = ADAPTERS[agent];
  const givesCost = reportsCost && (stopsAtCost || !usage || usage.cost_usd !== undefined);
  if (usd === undefined || givesCost) return undefined;
  const fact = `${agent} reports no cost, so the budget of ${formatUsd(usd)} cannot stop it.`;
  return tokens === undefined
    ? { message: `${fact} Set budget.tokens, or give --budget-tokens.`, isFatal: true }
    : { message: `${fact} Only that of ${formatTokens(tokens)} does.`, isFatal: false };
}
