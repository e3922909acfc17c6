import { withoutEchoes } from './echoes.ts';
import { variableName } from './labels.ts';
import { printsOf } from './machine/prints.ts';
import { plainStep } from './steps.ts';

test('a password that shows, or is typed again, is in no step', () => {
  const password = 'hu"nter2';
  const shown = String.raw`role:Text && name:"No user hu\"nter2"`;
  const steps = withoutEchoes([
    {
      ...plainStep('type_into_element', {}, '', ''),
      input: { argument: 'text_to_type', label: 'PIN', secret: true },
      prints: printsOf([password]),
    },
    {
      ...plainStep('type_into_element', { text_to_type: `a ${password}` }, 'User', 'type "a hu…"'),
      input: { argument: 'text_to_type', label: 'User' },
    },
    plainStep('click_element', { selector: 'name:OK' }, 'OK', 'click', {
      seenChecks: [{ argument: 'verify_element_exists', selector: shown }],
      dialogs: [shown],
    }),
    plainStep(
      'wait_for_element',
      { selector: shown },
      `No user ${password}`,
      `expect Text ${JSON.stringify(`No user ${password}`)}`,
    ),
  ]);
  expect(JSON.stringify(steps.slice(1))).not.toMatch(/nter2|hu…/);
  expect(steps.slice(1).map(({ action }) => action.args)).toEqual([
    { text_to_type: 'a <secret repeated_password>' },
    { selector: 'name:OK' },
    { selector: 'role:Text && name:"No user <secret repeated_password>"' },
  ]);
});

test.each([
  ['First name: *', 'first_name'],
  ['Größe', 'größe'],
  ['2nd line', 'field_2nd_line'],
  ['Inputs', 'field_inputs'],
  ['', 'text'],
])('the label "%s" names the variable %s', (label, name) => expect(variableName(label)).toBe(name));
