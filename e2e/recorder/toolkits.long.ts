import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fixture, fixtureLog } from '../desktop/testing/applications.ts';
import { succeeded } from '../support/index.ts';
import { type Person, personAtDesktop } from './testing/person.ts';

let person: Person;
beforeEach(async () => (person = await personAtDesktop()));
afterEach(() => person.close());

test.each([3, 4])('a form on GTK %i replays elsewhere, with other inputs', async (version) => {
  const { click, type, press, pointAt, xdotool } = person;
  const widgets = (log: string) => ['/usr/bin/python3', fixture('widgets.py'), `${version}`, log];
  const pid = await person.open(widgets(fixtureLog().log));
  const recorder = await person.record(['python3']);
  await click('role:Edit && name:Customer');
  await type('Adz');
  await press('BackSpace');
  await type('a Lovelace');
  await press('Tab');
  await type('hunter2!');
  await click('role:CheckBox && name:Express');
  await click('role:ComboBox && name:Colour');
  await click('role:ComboBox && name:Colour >> name:Blue');
  const slider = (await person.find('role:Slider')).bounds;
  await xdotool(
    'mousemove',
    slider.x + (version === 3 ? 12 : 0),
    slider.y + (slider.height >> 1) + (version === 3 ? 8 : 0),
    'sleep',
    0.4,
    'mousedown',
    1,
    'sleep',
    0.1,
    'mousemove_relative',
    40,
    0,
    'sleep',
    0.1,
    'mouseup',
    1,
  );
  await click('role:Button && name:Ask');
  await click('role:Button && name:Confirm');
  // GTK 4 leaves a button's padding out of its bounds.
  const keep = (await person.find('role:Button && name:Keep')).bounds;
  await xdotool('mousemove', keep.x + (version === 4 ? -8 : 4), keep.y + 4, 'sleep', 0.4, 'click', 1);
  await pointAt('role:Button && name:Delete');
  await press('F8');
  const { lines, yaml, stdout } = await recorder.finish();

  expect(lines).toEqual([
    'type "Ada Lovelace" into Edit "Customer"',
    'type a secret into Edit "Passphrase"',
    'select CheckBox "Express"',
    'choose "Blue" in ComboBox "Colour"',
    expect.stringMatching(/^set Slider "Volume" to \d/),
    'click Button "Ask"',
    'click Button "Confirm"',
    'click Button "Keep"',
    'expect Button "Delete"',
  ]);
  expect(yaml + stdout).not.toMatch(/hunter|Warning/);

  await person.quit(pid);
  const { log, reports } = fixtureLog();
  await person.open(widgets(log), true);
  await succeeded(
    person.replay(recorder.file, { customer: 'Grace', passphrase: 'other', colour: 'Green', volume: '70' }),
  );
  const last = ['Customer', 'Passphrase', 'Express', 'Colour', 'Volume', 'answered', 'Keep'].map((name) =>
    reports(name).at(-1),
  );
  expect(last).toEqual(['Grace', 'other', true, 'Green', 70, true, true]);
});

test('a form on Qt replays elsewhere, with other inputs', async () => {
  const { click, type, press } = person;
  const widgets = (log: string) => ['/usr/bin/python3', fixture('qt-widgets.py'), log];
  const pid = await person.open(widgets(fixtureLog().log));
  const recorder = await person.record(['python3']);
  await click('role:ComboBox && name:Colour');
  await click('role:ListItem && name:Blue');
  await click('role:Spinner');
  await press('ctrl+a');
  await type('120\thunter2!\tR-7');
  await press('Return');
  await click('role:MenuItem && name:File');
  await click('role:MenuItem && name:Revert');
  await click('role:Button && name:No');
  await click('role:TabItem && name:Names');
  await click('role:ListItem && name:"Name 003"');
  const { lines, yaml, stdout } = await recorder.finish();

  expect(lines).toEqual([
    'choose "Blue" in ComboBox "Colour"',
    'type "120" into Spinner "Quantity"',
    'type a secret into Edit "Passphrase"',
    'type "R-7" into Edit "Reference"',
    'press {Enter} in Edit "Reference"',
    'choose File > Revert',
    'click Button "No"',
    'click TabItem "Names"',
    'click ListItem "Name 003"',
  ]);
  expect(yaml + stdout).not.toMatch(/hunter/);

  await person.quit(pid);
  const { log, reports } = fixtureLog();
  await person.open(widgets(log), true);
  await succeeded(
    person.replay(recorder.file, { colour: 'Green', quantity: '33', passphrase: 'other', reference: 'R-9' }),
  );
  const last = ['Colour', 'Ordered', 'Passphrase', 'Reference', 'Name'].map((name) => reports(name).at(-1));
  expect(last).toEqual(['Green', 33, 'other', 'R-9', 'Name 003']);
});

test('a TypeScript workflow opens an editor, writes, and saves through its menus and file dialog', async () => {
  const { click, type, press, home } = person;
  const recorder = await person.record(['mousepad'], join(home, 'note.ts'));
  await type('Dear all,');
  await press('Return');
  await type('see you {soon}');
  await click('role:MenuItem && name:"Edit"');
  await press('Escape');
  await click('role:MenuItem && name:"File"');
  await click('role:MenuItem && name:"Save As..."');
  await click('role:dialog >> role:Edit');
  await press('ctrl+a');
  await type('first.txt');
  await click('role:dialog >> role:Button && name:"Save"');
  await person.find('role:Window && name:first.txt');
  const pid = (await person.find('role:Window')).process_id;
  const { lines } = await recorder.finish();

  expect(lines).toEqual([
    'open mousepad',
    'type "Dear all,\\nsee you {soon}" into the Edit',
    'choose File > Save As...',
    'type "first.txt" into Edit "Name:"',
    'click Button "Save"',
  ]);
  await person.quit(pid);
  await succeeded(person.replay(recorder.file, { text: 'One\nTwo', name: join(home, 'second.txt') }));
  expect(readFileSync(join(home, 'second.txt'), 'utf8')).toBe('One\nTwo');
});

test('a page replays in a window of another size, with other inputs', async () => {
  const { click, type, press, pointAt, xdotool, mcp } = person;
  const orders: Record<string, unknown>[] = [];
  const page = readFileSync(new URL('../applications/fixtures/order.html', import.meta.url));
  const server = createServer(async (request, response) => {
    const headers = { 'content-type': request.headers['content-type'] ?? '' };
    const posted = request.method === 'POST' && new Response(await text(request), { headers });
    if (posted) orders.push(Object.fromEntries(await posted.formData()));
    response
      .setHeader('content-type', 'text/html')
      .end(posted ? '<title>Thanks</title>Order received' : page);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  await mcp.call('navigate_browser', { url: 'about:blank', process: 'chromium' });
  const recorder = await person.record(['chromium']);
  await click('role:Edit && name:"Address and search bar"');
  await type(`${origin}/order`);
  await press('Return');
  await click('role:Document >> role:Edit && name:"Name"');
  await type('Ada\t1 High St\thunter2!\t12');
  await click('role:ComboBox && name:Size');
  await click('name:"Large" && visible:true');
  await click('role:CheckBox && name:Gift');
  await click('role:RadioButton && name:Courier');
  await click('role:Button && name:Redeem');
  await recorder.printed(/click Button "Redeem"/);
  await pointAt('name:"Voucher declined"');
  await press('F8');
  await recorder.printed(/expect/);
  await xdotool('click', '--repeat', 30, '--delay', 20, 5, 'sleep', 1);
  await click('role:Button && name:"Place order"');
  await person.find('name:"Order received"');
  const { lines, yaml, stdout } = await recorder.finish();

  expect(lines).toEqual([
    `go to "${origin}/order"`,
    'type "Ada" into Edit "Name"',
    'type "1 High St" into Edit "Street"',
    'type a secret into Edit "Password"',
    'type "12" into Spinner "Quantity"',
    'choose "Large" in ComboBox "Size"',
    'select CheckBox "Gift"',
    'select RadioButton "Courier"',
    'click Button "Redeem"',
    'expect Text "Voucher declined"',
    'click Button "Place order"',
  ]);
  expect(yaml + stdout).not.toMatch(/hunter/);

  await xdotool('getactivewindow', 'windowmove', 200, 100, 'windowsize', 700, 600);
  await succeeded(
    person.replay(recorder.file, { name: 'Grace', password: 'other', quantity: '3', size: 'Medium' }),
  );
  const order = { street: '1 High St', gift: 'on', by: 'courier' };
  expect(orders).toMatchObject([
    { ...order, name: 'Ada', password: 'hunter2!', quantity: '12', size: 'Large' },
    { ...order, name: 'Grace', password: 'other', quantity: '3', size: 'Medium' },
  ]);
});
