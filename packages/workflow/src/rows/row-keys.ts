// A row's key comes from its cells, so it survives sorting and insertion. Rows that are alike are numbered.
import { digestOf } from '@terminator-kit/core';
import { scrypt } from 'node:crypto';
import { type Row, type RowTable, splitSecrets } from './row.ts';

/** About a millisecond. Each different secret of the table is hashed on every run, so more would hold up large ones. */
const SCRYPT_COST = { N: 512, r: 8, p: 1 };

export interface RowKey {
  /** The same for rows whose cells are the same. */
  digest: string;
  /** As version 1 had it: from the cells that are not secret. */
  plainDigest: string;
  key: string;
  isSalted: boolean;
}

export async function keysOf({ rows, rules }: RowTable, salt: string): Promise<Map<Row, RowKey>> {
  const hashes = new Map<string, Promise<string>>();
  const digests = await Promise.all(
    rows.map(async (row) => {
      const { plain, secret } = splitSecrets(row.inputs, rules.plan.variables);
      const [plainDigest, hidden] = [rowDigest(spelledOut(plain)), spelledOut(secret)];
      if (hidden === '[]') return { row, plainDigest, digest: plainDigest };
      if (!hashes.has(hidden)) hashes.set(hidden, slowHash(hidden, salt));
      // Hashed together, so that a plain cell which repeats the secret offers no quicker test of a guess.
      return { row, plainDigest, digest: rowDigest(plainDigest + (await hashes.get(hidden))) };
    }),
  );
  const seen = new Map<string, number>();
  return new Map(
    digests.map(({ row, digest, plainDigest }) => {
      seen.set(digest, (seen.get(digest) ?? 0) + 1);
      return [
        row,
        { digest, plainDigest, key: `${digest}-${seen.get(digest)}`, isSalted: digest !== plainDigest },
      ];
    }),
  );
}

export function rowDigest(text: string): string {
  return digestOf(text, 16);
}

function spelledOut(inputs: Row['inputs']): string {
  const filled = Object.entries(inputs).filter(([, value]) => value !== '');
  return JSON.stringify(filled.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function slowHash(text: string, salt: string): Promise<string> {
  return new Promise((resolve, reject) =>
    scrypt(text, salt, 32, SCRYPT_COST, (error, hash) =>
      error ? reject(error) : resolve(hash.toString('hex')),
    ),
  );
}
