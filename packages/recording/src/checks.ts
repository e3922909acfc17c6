import { quoteName } from '@terminator-kit/selector';
import type { Check } from './recording.ts';

const DIFF_LINE =
  /^([+-]) \[(\w+)\] (.{1,100}?)(?: \((?:disabled|focused|focusable|selected|toggled|expanded|password|value: ).*\))?$/;
const CONTROLS = ['MenuItem', 'Button', 'Edit', 'CheckBox', 'RadioButton', 'ComboBox', 'TabItem'];
/** Details with no name before them, several lines, an address, or a word on work in progress. */
const UNFIT_NAME = /^\(|\\n|:\/\/|(?:…|\.\.\.)$/;
const MOST_CHECKS = 5;

/**
 * What an action's diff offers as proof of its effect, the most telling first. `inPage` says what belongs to a
 * browser's page, and not to its own buttons and bubbles, which come and go as they please.
 */
export function checksFromDiff(
  diff: string,
  inBrowser: boolean,
  inPage: (role: string, name: string) => boolean = () => false,
): Check[] {
  const lines = diff.split('\n').map((line, at, all) => {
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
      .filter(({ role, name }) => !inBrowser || role === 'Document' || inPage(role, name))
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
    ...(diff.includes('[ToolTip]') ? [] : having('+', ['Text'], true)),
  ].slice(0, MOST_CHECKS);
}
