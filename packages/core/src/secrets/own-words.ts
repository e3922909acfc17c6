import { isRecord } from '../tools/schema.ts';
import { SHORTEST_PIECE, SHORTEST_START } from './spellings.ts';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Fields that programs read our verdicts, kinds and counts from. */
const STRUCTURAL_KEYS = words(
  `action status type phase level outcome tool tool_name step_type error_type timestamp startedAt index depth total
  progress content_count duration_ms total_duration_ms total_tools executed_tools total_results executed_count
  final_status`,
);

/** The other keys that readers of a sequence's record or events rely on. */
const RECORD_KEYS = words(
  `results result content env inputs failure error reason logs warnings message name step step_id step_name group_name
  executed attempts file line column ui_tree screenshot_path had_errors used_fallback parsed_output parser_error
  success data skipped exception`,
);

/** These stay in such a field even when one is the secret: masking it would name the secret, and lose the verdict. */
const VERDICTS = words(
  `success partial_success failed failure error skipped cancelled interrupted running completed warning notice info
  start begin end job step tool group output terminal sequence`,
);

const NAME_OR_TIME = /^(?:[A-Za-z_-]{1,40}|\d{4}-\d\d-\d\dT[\d:.]{8,12}Z)$/;

export interface Rewriter {
  /** How long the longest stretch of a secret in the text is. */
  longestIn(text: string): number;
  value(leaf: string | number, key: string): unknown;
  /** Left out for a record whose keys are all ours. */
  key?(key: string): string;
}

/** Copies JSON data with its texts and numbers rewritten, but for our own words: a secret "run" must leave `running`. */
export function rewriteData(data: unknown, rewriter: Rewriter, key = ''): unknown {
  if (Array.isArray(data)) return data.map((item) => rewriteData(item, rewriter, key));
  if (typeof data === 'string' || typeof data === 'number')
    return STRUCTURAL_KEYS.has(key) && isOurValue(data, rewriter) ? data : rewriter.value(data, key);
  if (!isRecord(data)) return data;
  const rename = (name: string): string =>
    STRUCTURAL_KEYS.has(name) || RECORD_KEYS.has(name) ? name : (rewriter.key?.(name) ?? name);
  return Object.fromEntries(
    Object.entries(data).map(([name, field]) => [rename(name), rewriteData(field, rewriter, name)]),
  );
}

/** A script may put anything under `status`, so the key alone proves nothing. */
function isOurValue(value: string | number, rewriter: Rewriter): boolean {
  if (typeof value === 'number') return String(value).length < SHORTEST_PIECE;
  if (VERDICTS.has(value)) return true;
  if (!NAME_OR_TIME.test(value)) return false;
  const longest = rewriter.longestIn(value);
  return longest > 0 && longest < Math.min(value.length, SHORTEST_START);
}
