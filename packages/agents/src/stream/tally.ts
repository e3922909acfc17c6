import { addUsage, NO_USAGE, type Usage } from '@terminator-kit/run-registry';

/** An agent's figure, and what it covers. A reply may be counted again as it grows. */
export type Count = { type: 'count'; usage: Usage } & (
  { of: 'reply'; id?: string } | { of: 'process' | 'conversation' }
);

const FIELDS = ['input_tokens', 'output_tokens', 'cost_usd'] as const;

/** Turns figures that overlap into increases, so that nothing is counted twice. */
export class Tally {
  readonly #before: Usage;
  readonly #replies = new Map<string | undefined, Usage>();
  #ofReplies = NO_USAGE;
  #total: Usage;

  /** `before` is what the conversation had used when this process began. */
  constructor(before: Usage) {
    this.#before = this.#total = before;
  }

  take(count: Count): Usage | undefined {
    if (count.of === 'reply') {
      const earlier = this.#replies.get(count.id) ?? NO_USAGE;
      const growth = excess(count.usage, earlier);
      if (count.id !== undefined) this.#replies.set(count.id, addUsage(earlier, growth));
      this.#ofReplies = addUsage(this.#ofReplies, growth);
    }
    const own = count.of === 'reply' ? this.#ofReplies : count.usage;
    const growth = excess(count.of === 'conversation' ? own : addUsage(this.#before, own), this.#total);
    this.#total = addUsage(this.#total, growth);
    return FIELDS.some((field) => growth[field]) ? growth : undefined;
  }
}

/** A cost of nothing is what agents give for a model whose price they do not know, so it is left out. */
function excess(figure: Usage, known: Usage): Usage {
  const [input_tokens = 0, output_tokens = 0, cost_usd = 0] = FIELDS.map((field) =>
    Number.isFinite(figure[field]) ? Math.max(0, (figure[field] ?? 0) - (known[field] ?? 0)) : 0,
  );
  return addUsage(NO_USAGE, { input_tokens, output_tokens, ...(cost_usd > 1e-9 && { cost_usd }) });
}
