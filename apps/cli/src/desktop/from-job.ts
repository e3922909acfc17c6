import { keepWhole, Secrets } from '@terminator-kit/core';
import { text } from 'node:stream/consumers';
import { parseJsonObject } from './option-values.ts';

/**
 * A job's desktop step sends a line that lists its secrets, and then the inputs. The job masks what we print,
 * and its later steps need the real output, so here the secrets are only kept from being cut.
 */
export async function readJobInputs(): Promise<Record<string, unknown>> {
  const sent = await text(process.stdin);
  const lineEnd = sent.indexOf('\n');
  const secrets = new Secrets();
  for (const value of JSON.parse(sent.slice(0, lineEnd)) as string[]) secrets.add(value);
  keepWhole(secrets);
  return parseJsonObject(sent.slice(lineEnd + 1));
}
