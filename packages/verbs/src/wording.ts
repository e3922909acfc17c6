import { flagOf } from './flags.ts';
import { VERB_TABLE } from './table.ts';

const COMMANDS = new Map(
  Object.entries(VERB_TABLE).flatMap(([verb, { tools }]) =>
    tools.slice(0, 1).map((tool) => [tool, `\`terminator ${verb}\``]),
  ),
);
/** Arguments that hints name, and that cannot be mistaken for a user's words. */
const ARGUMENTS = new Set([
  ...['timeout_ms', 'tree_from_selector', 'max_chars', 'include_ocr', 'may_exit', 'verify_action'],
  ...['verify_element_exists', 'clear_before_typing', 'menu_path', 'add_to_selection', 'click_type'],
  'overwrite',
]);

/** Rewrites a tool's advice for someone at a shell. What stands in quotes is the user's, and is kept. */
export function inShellWords(text: string): string {
  return text.replace(/"[^"\n]*"|\b[a-z]+(?:_[a-z]+)+\b|(?<=\bset )overwrite\b/g, (word) =>
    ARGUMENTS.has(word) ? flagOf(word) : (COMMANDS.get(word) ?? word),
  );
}
