import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE_BROWSER } from '../browser/site.ts';
import { eventually, startMcp, temporaryHome } from '../support/index.ts';
import { rounds } from '../desktop/testing/rounds.ts';
import { placedOrder } from './tasks/order.ts';
import { offlineFirefoxProfile, startShop } from './testing/shop.ts';

let shop;
beforeAll(async () => void (shop = await startShop()));
afterAll(() => shop.close());

describe.each(['chromium', 'firefox'])('%s', (browser) => {
  const order = placedOrder(browser, () => shop);
  const home = order.home();
  let mcp;
  beforeAll(async () => void (mcp = await startMcp({ env: home.env })));
  afterAll(() => mcp.close());

  const inPage = (selector, more) => ({
    selector: `role:Document >> ${selector}`,
    timeout_ms: 15_000,
    ...more,
  });
  const act = (tool, selector, more = {}) => mcp.call(tool, inPage(selector, more));
  const refusal = async (tool, selector, more) => (await mcp.attempt(tool, inPage(selector, more))).json;
  const visit = (path, more = {}) =>
    mcp.call('navigate_browser', { url: shop.url(path), process: browser, ...more });
  const valueOf = async (script, more = {}) =>
    (await mcp.call('execute_browser_script', { script, ...more })).result;

  test.each(rounds)(
    'an order is filled in with a file, its number read, and its receipt downloaded (round %i)',
    async (round) => {
      const values = order.prepare(round, home);
      expect(await order.perform(mcp, values)).toBe(`Order number ${4710 + shop.orders.length}`);
      await order.judge(values);
      await act('click_element', 'role:Hyperlink && name:Receipt');
      const receipt = join(home.path, 'Downloads', `receipt-${shop.orders.length}.csv`);
      // Firefox holds the name with an empty file until the download is whole.
      expect(await eventually(() => existsSync(receipt) && (readFileSync(receipt, 'utf8') || false))).toBe(
        `name\nZoë ${round}\n`,
      );
    },
    300_000,
  );

  test("the tree holds the front page's text, and a check that an error is absent fails", async () => {
    await visit('/absent');
    await visit('/order', { new_tab: true });
    const { ui_tree } = await mcp.call('get_window_tree', { process: browser });
    expect(ui_tree).toMatch(/Prices include[^]*terms[^]*first\.[^]*value: 2020-01-02[^]*Dear you\\nBye/);
    expect(ui_tree).not.toContain('Gone');
    const check = { verify_element_not_exists: 'text:Voucher declined' };
    expect((await refusal('click_element', 'role:Button && name:Redeem', check)).message).toContain(
      'Voucher declined',
    );
  });

  test('text for a label goes to its field, and an emoji reads as it was written', async () => {
    await visit('/order');
    await act('click_element', 'role:Edit && name:Notes');
    const typed = await act('type_into_element', 'name:Name', { text_to_type: 'Ada 😀😀 Byron' });
    expect(typed.verification.actual_value).toBe('Ada 😀😀 Byron');
    await act('select_text', 'role:Edit && name:Name', { text: 'Ada', replace_with: 'Lady' });
    // Chromium misreports a selection that lies behind an emoji.
    const later = browser === 'firefox';
    if (later)
      await act('select_text', 'role:Edit && name:Name', { text: '😀 Byron', replace_with: ' King' });
    expect(await valueOf('new FormData(document.forms[0]).get("name")')).toBe(
      later ? 'Lady 😀 King' : 'Lady 😀😀 Byron',
    );
    await valueOf(
      'document.body.prepend(Object.assign(document.createElement("p"), { textContent: "Paid 🎉 today" })); true',
    );
    expect((await act('wait_for_element', 'role:Text && name:Paid')).element.name).toBe('Paid 🎉 today');
  }, 120_000);

  test('a number field fails a text that it cannot read, and a tab can be pasted', async () => {
    await visit('/order');
    for (const value of ['1,5', 'many'])
      expect((await refusal('set_value', 'role:Spinner && name:Quantity', { value })).error_type).toBe(
        'NoEffect',
      );
    await act('type_into_element', 'role:Edit && name:Notes', {
      text_to_type: 'a\tb\nç',
      use_clipboard: true,
    });
    expect(await valueOf('document.forms[0].notes.value')).toBe('a\tb\nç');
  });

  test("a button's own tooltip does not pass for an open drop-down", async () => {
    await visit('/order');
    writeFileSync(join(home.path, 'plan.txt'), '');
    const tooltip = { click_type: 'hover', verify_element_exists: 'role:ToolTip', verify_timeout_ms: 15_000 };
    await act('click_element', 'role:Button && name:Drawing', tooltip);
    await act('click_element', 'role:Button && name:Drawing', { timeout_ms: 2000 });
    await mcp.call('choose_file', { path: join(home.path, 'plan.txt'), process: browser });
    expect(await valueOf('document.forms[0].drawing.files[0].name')).toBe('plan.txt');
  });

  test('a date that does not exist changes nothing, and an empty one clears the field', async () => {
    await visit('/order');
    const due = 'role:Edit && name:Due';
    expect((await refusal('set_value', due, { value: '2027-02-30' })).hint).toContain('2027-03-29');
    expect(await valueOf('document.forms[0].due.value')).toBe('2020-01-02');
    await act('set_value', due, { value: '' });
    expect(await valueOf('document.forms[0].due.value || "empty"')).toBe('empty');
  });

  test('scripts take data, name the line that threw, take turns, and are not left waiting behind a dialog', async () => {
    expect(await visit('/absent')).toMatchObject({ http_status: 404, title: 'No such page' });
    const text = 'C:\\new "\'`${x}\u2028😀';
    expect(await valueOf('await Promise.resolve(text)', { env: { text } })).toBe(text);
    expect(await Promise.all(['1', '2', '3'].map((script) => valueOf(script)))).toEqual(['1', '2', '3']);
    await expect(valueOf('1\n\nmissing()')).rejects.toThrow(/missing is not defined[^"]*:3"/);
    await expect(valueOf('window.answer = confirm("Sure?")')).rejects.toThrow(
      'held up by a dialog (confirm): Sure?',
    );
    const ok = { selector: `process:${browser} >> role:Button && name:"OK"`, timeout_ms: 15_000 };
    expect((await mcp.call('click_element', ok)).effect).toBe('confirmed');
    expect(await valueOf('answer')).toBe('true');
    expect((await visit('/notice')).warnings).toContain('The page opened a dialog (alert): Closed today');
    await expect(valueOf('1')).rejects.toThrow('does not answer');
    await mcp.call('click_element', ok);
  });

  test('the zoom is set and read back', async () => {
    await visit('/order');
    await mcp.call('set_zoom', { percentage: 150 });
    expect(Number(await valueOf('devicePixelRatio'))).toBeCloseTo(1.5);
    await mcp.call('set_zoom', { percentage: 100 });
  });
});

describe('a Firefox that the user started', () => {
  const home = temporaryHome();
  let mcp, pid;
  beforeAll(async () => {
    mcp = await startMcp({ env: home.env });
    const args = ['--profile', offlineFirefoxProfile(join(home.path, 'own')), 'about:blank'];
    pid = (await mcp.call('open_application', { app_name: 'firefox-esr', arguments: args })).application
      .process_id;
  });
  afterAll(() => mcp.close());

  test.each(rounds)('gets the page in its own window (round %i)', async (round) => {
    // The address bar offers to complete each to the one before.
    const path = `/order?for=${'a'.repeat(Math.max(1, 9 - round))}`;
    const reply = await mcp.call('navigate_browser', { url: shop.url(path), process: 'firefox' });
    expect(reply.element).toMatchObject({ process_id: pid, name: expect.stringContaining('Order') });
    expect(shop.visits.findLast((visit) => visit.startsWith('/order'))).toBe(path);
  });
});

test('a browser that, like a snap, is kept out of hidden folders gets a profile that it can use', async () => {
  const home = temporaryHome(OFFLINE_BROWSER);
  const confined = `#!/bin/sh
case "$*" in *"--user-data-dir=$HOME/."*) echo 'SingletonLock: Permission denied' >&2; exit 21;; esac
exec /usr/bin/chromium "$@"`;
  mkdirSync(join(home.path, 'bin'));
  writeFileSync(join(home.path, 'bin/snap'), confined, { mode: 0o755 });
  symlinkSync('snap', join(home.path, 'bin/chromium'));
  const mcp = await startMcp({ env: { ...home.env, PATH: `${home.path}/bin:${home.env.PATH}` } });
  try {
    await mcp.call('navigate_browser', { url: shop.url('/order?from=snap') });
    expect(shop.visits).toContain('/order?from=snap');
    expect(existsSync(join(home.path, 'snap/chromium/common/terminator/browser/chromium/Default'))).toBe(
      true,
    );
  } finally {
    await mcp.close();
  }
});
