/** One complete type of a signature. `parts` are a struct's members, an entry's key and value, or an array's element. */
export interface Type {
  code: string;
  alignment: number;
  parts: Type[];
}

const ALIGNMENTS: Record<string, number> = {
  ...{ y: 1, g: 1, v: 1, n: 2, q: 2 },
  ...{ b: 4, i: 4, u: 4, h: 4, s: 4, o: 4, a: 4 },
  ...{ x: 8, t: 8, d: 8, '(': 8, '{': 8 },
};
const CLOSERS: Record<string, string> = { '(': ')', '{': '}' };
/** A peer chooses the signatures of its messages, so only so many are kept. */
const MAX_KNOWN = 500;

const known = new Map<string, Type[]>();

export function typesOf(signature: string): Type[] {
  let types = known.get(signature);
  if (!types) {
    types = parse(signature);
    if (known.size < MAX_KNOWN) known.set(signature, types);
  }
  return types;
}

function parse(signature: string): Type[] {
  let at = 0;
  const until = (closer: string | undefined): Type[] => {
    const types: Type[] = [];
    while (signature[at] !== closer) types.push(one());
    at++;
    return types;
  };
  const one = (): Type => {
    const code = signature[at++] ?? '';
    const [alignment, closer] = [ALIGNMENTS[code], CLOSERS[code]];
    const parts = code === 'a' ? [one()] : closer ? until(closer) : [];
    if (!alignment || (closer && parts.length === 0)) throw new Error(`"${signature}" is no D-Bus signature`);
    return { code, alignment, parts };
  };
  return until(undefined);
}
