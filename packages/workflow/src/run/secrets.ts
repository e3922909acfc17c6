import { keepWhole, type Scope, Secrets, type ToolCall } from '@terminator-kit/core';

function createSecrets(run: Scope): Secrets {
  const secrets = new Secrets();
  run.defer(keepWhole(secrets));
  return secrets;
}

/** Those of the outermost sequence that `call` is a step of, and of the sequences within it. */
export function secretsOf(call: ToolCall): Secrets {
  return call.run.use(createSecrets);
}
