import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';

/** Here a POST is accepted at once and answered on the stream, so only the stream shows when it is over. */
export class AnsweringTransport extends SSEServerTransport {
  readonly #waiting = new Map<RequestId, () => void>();

  answered(id: RequestId): Promise<void> {
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  stopWaiting(ids: Iterable<RequestId> = this.#waiting.keys()): void {
    for (const id of ids) {
      this.#waiting.get(id)?.();
      this.#waiting.delete(id);
    }
  }

  override send(message: JSONRPCMessage): Promise<void> {
    if (!('method' in message) && message.id !== undefined) this.stopWaiting([message.id]);
    return super.send(message);
  }
}
