import { Progress, Scope, type ToolConnection } from '@terminator-kit/core';
import { createRuntime, type RuntimeOptions } from './runtime.ts';

/** A runtime of its own behind the interface of a server, for a caller that records nothing. */
export function connectLocally(options: RuntimeOptions): ToolConnection {
  const runtime = createRuntime({ ...options, record: false });
  const connection = new Scope();
  connection.defer(() => runtime.close());
  return {
    call: (tool, args, { signal, onEvent = () => undefined }) =>
      Progress.run({ signal }, async (progress) => {
        const run = new Scope();
        try {
          return await runtime.registry.call(tool, args, { progress, connection, run, emit: onEvent });
        } finally {
          await run.close();
        }
      }),
    close: () => connection.close(),
  };
}
