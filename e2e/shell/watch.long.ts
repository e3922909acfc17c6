import { get } from 'node:http';
import { startReader } from '../reports/browser.ts';
import { fixture, fixtureLog, quietHome } from '../desktop/testing/applications.ts';
import { eventually } from '../support/index.ts';
import { shellIn } from './shell.ts';

const MARKUP = '<img src=x onerror="document.title=1">';

const statusOf = (url: string, headers = {}) =>
  new Promise((resolve, reject) =>
    get(url, { headers }, (response) => resolve(response.resume().statusCode)).on('error', reject),
  );

test('a browser with the token sees the display change, and the actions without their passwords', async () => {
  const shell = shellIn(quietHome());
  await shell.ok('windows');
  const watching = shell.start('watch');
  const [url] = await watching.printed(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\S+/);
  const { origin } = new URL(url);
  const statuses = [
    statusOf(origin),
    statusOf(`${origin}/events?token=x`),
    statusOf(url, { host: 'other.test' }),
  ];
  expect(await Promise.all(statuses)).toEqual([403, 403, 403]);

  const reader = await startReader();
  try {
    const { page, texts } = await reader.open(url);
    await page.setViewport({ width: 1400, height: 800 });
    const brightPixels = () =>
      page.$eval('canvas', (canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return canvas.width === 1920 ? data.filter((value, at) => at % 4 === 0 && value > 200).length : -1;
      });
    await eventually(async () => (await brightPixels()) === 0);

    const { log, reports } = fixtureLog();
    await shell.ok('open', '/usr/bin/python3', fixture('widgets.py'), '3', log, '0');
    await eventually(async () => (await brightPixels()) > 10_000);
    await shell.ok('type', 'role:Edit && name:Customer', MARKUP);
    await shell.sh("echo 'hunter22{Enter}' | terminator type 'role:Edit && name:Passphrase' --stdin");
    expect(reports('Passphrase').at(-1)).toBe('hunter22{Enter}');
    await shell.attempt('click', 'name:Nowhere', '--timeout-ms', '0');
    await eventually(async () => (await texts('li b'))[0] === 'click (failed)');
    expect(await texts('li b')).toEqual(['click (failed)', 'type', 'type', 'open', 'windows']);
    const listed = (await texts('li pre')).join('\n');
    expect(listed).toContain(MARKUP);
    expect(listed + (await shell.ok('save'))).not.toContain('hunter22');
    expect([await page.title(), await texts('img')]).toEqual(['terminator: default', []]);

    await shell.ok('close');
    expect((await watching.finished).code).toBe(0);
    await eventually(async () => (await texts('#state'))[0].startsWith('Ended'));
  } finally {
    await reader.close();
  }
}, 400_000);

test('Ctrl+C stops the serving, and not the session', async () => {
  const shell = shellIn();
  await shell.ok('windows');
  const watching = shell.start('watch');
  const [url] = await watching.printed(/^http\S+/);
  expect(await statusOf(url)).toBe(200);
  expect(await shell.attempt('watch', '--port', new URL(url).port)).toMatchObject({ code: 1 });
  watching.child.kill('SIGINT');
  await eventually(() =>
    statusOf(url).then(
      () => false,
      () => true,
    ),
  );
  expect(await shell.json('sessions')).toHaveLength(1);
});
