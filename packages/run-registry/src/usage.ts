import type { Usage } from './record.ts';

export const NO_USAGE: Usage = { input_tokens: 0, output_tokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  const costs = [a.cost_usd, b.cost_usd].filter((cost) => cost !== undefined);
  return {
    input_tokens: a.input_tokens + b.input_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
    // Rounded, since sums of binary fractions would show as 0.030000000000000002.
    ...(costs.length > 0 && { cost_usd: Number(costs.reduce((x, y) => x + y).toFixed(9)) }),
  };
}

export const tokensOf = (usage: Usage): number => usage.input_tokens + usage.output_tokens;

export const formatTokens = (count: number): string => `${count.toLocaleString('en-US')} tokens`;

export const formatUsd = (usd: number): string => `$${usd.toFixed(4).replace(/0{1,2}$/, '')}`;

/** `6,300 tokens, $0.03`, with no price unless an agent gave one. */
export function formatUsage(usage: Usage): string {
  return `${formatTokens(tokensOf(usage))}${usage.cost_usd === undefined ? '' : `, ${formatUsd(usage.cost_usd)}`}`;
}
