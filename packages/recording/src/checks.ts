import { flatten } from '@terminator-kit/accessibility';
import type { AppView } from '@terminator-kit/desktop';
import { isBrowserProcess } from '@terminator-kit/desktop-tools';
import { quoteName } from '@terminator-kit/selector';
import type { Check } from './recording.ts';

const DIFF_LINE =
  /^([+-]) \[(\w+)\] (.{1,100}?)(?: \((?:disabled|focused|focusable|selected|toggled|expanded|password|value: ).*\))?$/;
const CONTROLS = ['MenuItem', 'Button', 'Edit', 'CheckBox', 'RadioButton', 'ComboBox', 'TabItem'];
/** Details with no name before them, several lines, an address, or a word on work in progress. */
const UNFIT_NAME = /^\(|\\n|:\/\/|(?:…|\.\.\.)$/;
const MOST_CHECKS = 5;

/** What the changed lines between two readings offer as proof of an action's effect, the most telling first. */
export function checksFromChanges(
  changes: readonly string[],
  before: AppView | undefined,
  after: AppView,
): Check[] {
  // A browser's own buttons and bubbles come and go as they please.
  const inBrowser = isBrowserProcess(after.owner.processName);
  const pages = after.nodes.filter(({ page, visible }) => inBrowser && page && visible);
  const inPage = new Set(pages.flatMap(flatten).map(({ role, name }) => `${role} ${name}`));
  // A list of completions is a window too, and comes only for some texts.
  const popups = [...(before?.windows ?? []), ...after.windows].flatMap(({ node, native }) =>
    native?.popup ? `[Window] ${node.name}` : [],
  );
  const diff = changes.filter((line) => !popups.some((popup) => line.startsWith(popup, 2)));
  const lines = diff.map((line, at, all) => {
    const [, sign, role = '', name = ''] = DIFF_LINE.exec(line) ?? [];
    // An element that has only changed shows as its old line and then its new one.
    const changed = sign === '+' ? all[at - 1]?.startsWith('-') : all[at + 1]?.startsWith('+');
    return { sign, role, name, changed };
  });
  const listed = new Set(lines.map(({ sign, role, name }) => `${sign}${role} ${name}`));
  const having = (sign: string, roles: string[], mayHaveChanged = false): Check[] =>
    lines
      .filter((line) => line.sign === sign && roles.includes(line.role) && !UNFIT_NAME.test(line.name))
      .filter(({ changed }) => mayHaveChanged || !changed)
      .filter(({ role, name }) => !inBrowser || role === 'Document' || inPage.has(`${role} ${name}`))
      .filter(({ role, name }) => !listed.has(`${sign === '+' ? '-' : '+'}${role} ${name}`))
      .map(({ role, name }) => ({
        argument: sign === '+' ? 'verify_element_exists' : 'verify_element_not_exists',
        selector: `role:${role} && name:${quoteName(name)}`,
      }));
  return [
    ...(inBrowser ? having('+', ['Document'], true) : []),
    ...having('+', ['Window']),
    ...having('-', ['Window']),
    ...having('+', CONTROLS),
    // The pointer brings up tooltips as it rests, and their words look like any others here.
    ...(diff.some((line) => line.includes('[ToolTip]')) ? [] : having('+', ['Text'], true)),
  ].slice(0, MOST_CHECKS);
}
