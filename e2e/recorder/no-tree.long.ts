import { centerOf } from '@terminator-kit/accessibility';
import { readFileSync } from 'node:fs';
import { fixture, fixtureLog } from '../desktop/testing/applications.ts';
import { eventually, succeeded } from '../support/index.ts';
import { type Person, personAtDesktop } from './testing/person.ts';

let person: Person;
beforeEach(async () => (person = await personAtDesktop()));
afterEach(() => person.close());

test('clicks in a Tk form are named by its text, and replay at another place and size', async () => {
  const { type, press, xdotool } = person;
  const stock = (log: string) => ['/usr/bin/python3', fixture('stock.py'), log];
  const [first, second] = [fixtureLog(), fixtureLog()];
  const pid = await person.open(stock(first.log));
  const places = [];
  for (const selector of [
    'role:Edit && rightof:ocr:"Town"',
    'ocr:"Order" && rightof:ocr:"Pears"',
    'ocr:"Cedar"',
    'ocr:"Save"',
    'ocr:"Not saved"',
    'ocr:"File"',
  ])
    places.push(centerOf((await person.find(`process:python3 >> ${selector}`)).bounds));
  const [town, order, cedar, save, status, file] = places;
  const recorder = await person.record(['python3']);
  const use = async ({ x, y }, input: string[], line: RegExp) => {
    await xdotool('mousemove', x, y, 'sleep', 0.5, ...input);
    await recorder.printed(line);
  };
  await use(town, ['click', '1'], /click the field/);
  await press('End', 'shift+Home');
  await type('Zermatt');
  await recorder.printed(/type a secret/);
  await use(order, ['click', '1'], /click "Order"/);
  await use(cedar, ['click', '1'], /click "Cedar"/);
  await use(save, ['click', '1'], /click "Save"/);
  await use(status, ['key', 'F8'], /expect "Saved"/);
  await use(file, ['click', '1'], /click "File"/);
  // The item is gone as soon as it has been clicked.
  await use(centerOf((await person.find('ocr:"Export"')).bounds), ['click', '1'], /click "Export"/);
  const { yaml, stdout } = await recorder.finish();
  expect(yaml).toContain('ocr:"Order" && rightof:ocr:"Pears"');
  expect(yaml + stdout).not.toMatch(/Zermatt|Nowhere|as a share/);

  await person.quit(pid);
  await person.open(stock(second.log), true);
  await succeeded(person.replay(recorder.file, { password: 'Chur' }));
  await eventually(() => second.reports('Save').length > 0);
  expect(
    readFileSync(second.log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    ['Order', 'Pears'],
    ['Save', { Customer: '', Town: 'Chur', Trees: ['Cedar'] }],
  ]);
  await person.find('role:Window && name:"Export"');
});
