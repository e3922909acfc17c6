/** Marks where text was shortened. */
const CUT = '…';
/** A shorter piece gives little away, and would match by chance. */
const LEAST_CHARS = 4;

/** Masks the start of a secret before a cut, and the end of one after it. A search for whole secrets misses both. */
export function maskCutSecrets(text: string, secrets: Iterable<string>, mask: string): string {
  if (!text.includes(CUT)) return text;
  const all = [...secrets];
  const longestPiece = (part: string, holds: (secret: string, length: number) => boolean): number =>
    all.reduce((most, secret) => {
      const least = Math.max(most + 1, LEAST_CHARS);
      for (let length = Math.min(secret.length, part.length); length >= least; length--)
        if (holds(secret, length)) return length;
      return most;
    }, 0);
  const maskEnd = (part: string): string => {
    const found = longestPiece(part, (secret, length) => part.endsWith(secret.slice(0, length)));
    return found > 0 ? part.slice(0, -found) + mask : part;
  };
  const maskStart = (part: string): string => {
    const found = longestPiece(part, (secret, length) => part.startsWith(secret.slice(-length)));
    return found > 0 ? mask + part.slice(found) : part;
  };
  return text
    .split(CUT)
    .map((part, index) => (index > 0 ? maskStart(part) : part))
    .map((part, index, { length }) => (index < length - 1 ? maskEnd(part) : part))
    .join(CUT);
}
