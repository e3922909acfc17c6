import { parseJson } from '@terminator-kit/core';

/** Its sandbox refuses a call by making it fail. */
const REFUSAL = /Read-only file system|Operation not permitted/i;

export interface JournalLine {
  timestamp: string;
  payload?: { type?: string; call_id?: string; arguments?: string; output?: unknown };
}

/** Codex's stream may leave out a command that is refused at once, so its journal is read for them too. */
export class Refusals {
  /** The journal of a resumed conversation begins with its earlier turns. */
  readonly #since = Date.now();
  readonly #commands = new Map<string | undefined, string>();
  /** For each complaint, how many more the stream has had than the journal. */
  readonly #leads = new Map<string, number>();

  /** Whether a failed command's output is a refusal that the journal has not told already. */
  isNew(output: string, from: 'stream' | 'journal' = 'stream'): boolean {
    const complaint = output.split(/\r?\n/).find((line) => REFUSAL.test(line));
    if (complaint === undefined) return false;
    const step = from === 'stream' ? 1 : -1;
    const lead = (this.#leads.get(complaint) ?? 0) + step;
    this.#leads.set(complaint, lead);
    return lead * step > 0;
  }

  /** The command whose refusal this line is the first to tell. */
  inJournal({ timestamp, payload = {} }: JournalLine): string | undefined {
    if (!(Date.parse(timestamp) >= this.#since)) return undefined;
    const { type, call_id: id, output } = payload;
    if (type === 'function_call') {
      const { cmd } = (parseJson(payload.arguments ?? '') ?? {}) as { cmd?: string };
      if (cmd) this.#commands.set(id, cmd);
      return undefined;
    }
    const command = this.#commands.get(id);
    if (!this.#commands.delete(id) || !command || typeof output !== 'string') return undefined;
    const isRefused = /^Process exited with code [1-9]/m.test(output) && this.isNew(output, 'journal');
    return isRefused ? command : undefined;
  }
}
