import type { TextContent } from '@modelcontextprotocol/server';
import { AutomationError } from '@terminator-kit/core';
import { randomBytes } from 'node:crypto';
import { NEXT_PAGE_TOOL, type Reply, splitPages } from './pages.ts';

const MOST_REPLIES = 64;
const MOST_CHARS = 32_000_000;

const textItem = (reply: Reply): TextContent => ({
  type: 'text',
  text: typeof reply === 'string' ? reply : JSON.stringify(reply),
});

/** The later pages of recent long replies, so that reading on never runs a tool again. */
export class PageStore {
  readonly #replies = new Map<string, { pages: TextContent[][]; chars: number }>();
  #chars = 0;

  /** Gives the first page, and keeps the others. */
  first(reply: Reply, maxChars: number): TextContent[] {
    const whole = textItem(reply);
    if (whole.text.length <= maxChars) return [whole];
    // A cursor is all that it takes to read a page, so it must not be guessable.
    const id = randomBytes(12).toString('base64url');
    const pages = splitPages(reply, maxChars).map((page, index, { length }) => {
      if (index === length - 1) return [textItem(page)];
      const next_page = {
        cursor: `${id}.${index + 2}`,
        pages_left: length - index - 1,
        hint: `Call ${NEXT_PAGE_TOOL} with this cursor for the rest; do not repeat the call.`,
      };
      return typeof page === 'string'
        ? [textItem(page), textItem({ next_page })]
        : [textItem({ ...page, next_page })];
    });
    this.#keep(id, pages, whole.text.length);
    return pages[0] ?? [];
  }

  next(cursor: unknown): TextContent[] {
    if (typeof cursor !== 'string')
      throw new AutomationError('InvalidArgument', `${NEXT_PAGE_TOOL}: "cursor" is required`);
    const [id = '', number] = cursor.split('.');
    const page = this.#replies.get(id)?.pages[Number(number) - 1];
    if (page) return page;
    throw new AutomationError('NotFound', `This server has no page for the cursor "${cursor}"`, {
      hint: `Pass next_page.cursor as it was given. The latest ${MOST_REPLIES} long replies are kept.`,
    });
  }

  #keep(id: string, pages: TextContent[][], chars: number): void {
    for (const [oldest, reply] of this.#replies) {
      if (this.#replies.size < MOST_REPLIES && this.#chars + chars <= MOST_CHARS) break;
      this.#replies.delete(oldest);
      this.#chars -= reply.chars;
    }
    this.#replies.set(id, { pages, chars });
    this.#chars += chars;
  }
}
