import { centerOf, parseKeys, textToStrokes } from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import { MemoryDriver } from './driver.ts';

// The contract suite covers what every driver does. These are the ways in which a test can script this one.

function setUp() {
  const driver = new MemoryDriver();
  const app = driver.start('notes');
  const window = app.open({
    title: 'Notes',
    controls: [
      { role: 'Edit', name: 'Title' },
      { role: 'Edit', name: 'Body' },
    ],
  });
  const run = (work) => Progress.run({ timeoutMs: 10_000 }, work);
  const send = (strokes) => run((progress) => driver.input.sendKeys(strokes, progress));
  const drain = () => run((progress) => driver.windows.drain(window.handle, progress));
  return { driver, app, window, run, send, drain };
}

test('keys edit at the caret, move the focus, and use the clipboard', async () => {
  const { driver, app, send } = setUp();
  await send(parseKeys('a🙂d{Left}c{Home}{Delete}b{End}{Backspace}{Ctrl}a{Ctrl}x{Tab}{Ctrl}v!{Shift}{Tab}z'));
  expect([app.control('Title').text, app.control('Body').text, driver.display.clipboard]).toEqual([
    'z',
    'b🙂c!',
    'b🙂c',
  ]);
});

test('a frozen application takes its input in order once it thaws', async () => {
  const { app, send } = setUp();
  const thaw = app.freeze();
  await send(textToStrokes('abc'));
  expect(app.received).toEqual([]);
  thaw();
  expect(app.control('Title').text).toBe('abc');
});

test('a slow application is behind until it has been drained', async () => {
  const { app, send, drain } = setUp();
  app.inputDelayMs = 5;
  const thaw = app.freeze();
  await send(textToStrokes('abc'));
  thaw();
  expect(app.received).toEqual([]);
  await drain();
  expect(app.control('Title').text).toBe('abc');
});

test('a dialog that opens in the middle of typing gets the rest, even what was already queued', async () => {
  const { app, window, send } = setUp();
  app.onInput = () => {
    if (app.received.length === 2)
      app.open({ title: 'Update', modalFor: window, controls: [{ role: 'Edit', name: 'Key' }] });
  };
  const thaw = app.freeze();
  await send(textToStrokes('abcd'));
  thaw();
  expect(app.received.map(({ control }) => control)).toEqual(['Title', 'Title', 'Key', 'Key']);
});

test('a crash loses the queued input, and fails the question that was waiting', async () => {
  const { driver, app, run, send } = setUp();
  app.freeze();
  await send(textToStrokes('a'));
  const reading = run((progress) => driver.tree.snapshot(app.owner.pid, progress));
  app.exit('SIGSEGV');
  await expect(reading).rejects.toMatchObject({ code: 'WindowNotFound' });
  expect([app.received, driver.windows.list()]).toEqual([[], []]);
});

test('no key is sent once the operation has ended', async () => {
  const { driver, app } = setUp();
  const stop = new AbortController();
  app.onInput = () => stop.abort();
  const typing = Progress.run({ signal: stop.signal }, (progress) =>
    driver.input.sendKeys(textToStrokes('abc'), progress),
  );
  await expect(typing).rejects.toMatchObject({ code: 'Cancelled' });
  expect(app.control('Title').text).toBe('a');
});

test("a control's pixels change with its text, and its neighbour's do not", async () => {
  const { driver, app, window, run, send } = setUp();
  const pixel = async (name) => {
    const area = { ...centerOf(window.layOut().get(app.control(name)).bounds), width: 1, height: 1 };
    return String([...(await run((progress) => driver.screen.capture(area, progress))).data]);
  };
  const [title, body] = [await pixel('Title'), await pixel('Body')];
  await send(textToStrokes('a'));
  expect([(await pixel('Title')) === title, (await pixel('Body')) === body]).toEqual([false, true]);
});
