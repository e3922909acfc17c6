import { quoteName } from '@terminator-kit/selector';
import type { Check } from './recording.ts';

const DIFF_LINE =
  /^([+-]) \[(\w+)\] (.{1,100}?)(?: \((?:disabled|focused|focusable|selected|toggled|expanded|password|value: ).*\))?$/;
const CONTROLS = ['MenuItem', 'Button', 'Edit', 'CheckBox', 'RadioButton', 'ComboBox', 'TabItem'];
/** Details with no name before them, several lines, an address, or a word on work in progress. */
const UNFIT_NAME = /^\(|\\n|:\/\/|(?:…|\.\.\.)$/;
const MOST_CHECKS = 5;

/** What an action's diff offers as proof of its effect, the most telling first. */
export function checksFromDiff(diff: string, inBrowser: boolean): Check[] {
  const lines = diff.split('\n').map((line, at, all) => {
    const [, sign, role = '', name = ''] = DIFF_LINE.exec(line) ?? [];
    // An element that has only changed shows as its old line and then its new one.
    const changed = sign === '+' ? all[at - 1]?.startsWith('-') : all[at + 1]?.startsWith('+');
    return { sign, role, name, changed };
  });
  const having = (sign: string, roles: string[], mayHaveChanged = false): Check[] =>
    lines
      .filter((line) => line.sign === sign && roles.includes(line.role) && !UNFIT_NAME.test(line.name))
      .filter(({ changed }) => mayHaveChanged || !changed)
      .filter(
        ({ role, name }) =>
          !lines.some((other) => other.sign !== sign && other.role === role && other.name === name),
      )
      .map(({ role, name }) => ({
        argument: sign === '+' ? 'verify_element_exists' : 'verify_element_not_exists',
        selector: `role:${role} && name:${quoteName(name)}`,
      }));
  // A browser's own buttons and bubbles come and go as they please, and a diff does not tell them from the page's.
  if (inBrowser) return having('+', ['Document'], true);
  return [
    ...having('+', ['Window']),
    ...having('-', ['Window']),
    ...having('+', CONTROLS),
    // The pointer brings up tooltips as it rests, and their words look like any others here.
    ...(diff.includes('[ToolTip]') ? [] : having('+', ['Text'], true)),
  ].slice(0, MOST_CHECKS);
}
