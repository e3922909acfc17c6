import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { run, temporaryFolder, tool, withPath } from './support.ts';
import { startWidgets, withDouble } from './widgets.ts';

/** Wine has no OCR, nor Windows PowerShell. This keeps what it is given, and answers in the script's columns. */
const STAND_IN = `
  const fs = require('fs');
  fs.writeFileSync(__dirname + '/script.ps1', process.argv.at(-1));
  fs.writeFileSync(__dirname + '/page.png', Buffer.from(fs.readFileSync(0, 'utf8'), 'base64'));
  console.log([5, 1, 1, 1, 1, 0, 20, 40, 60, 20, 100, 'Zoë'].join('\\t') + '\\r');`;
const PARSE =
  '$errors = $null; $null = [Management.Automation.Language.Parser]::ParseFile($env:SCRIPT, [ref]$null, [ref]$errors); "$($errors.Count) errors $errors"';

test("without tesseract, a window's picture goes to a script for Windows' own OCR, which PowerShell can parse", async (t) => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'stand-in.cjs'), STAND_IN);
  writeFileSync(join(folder, 'powershell.cmd'), `@"${process.execPath}" "%~dp0stand-in.cjs" %*\r\n`);
  const { env } = withDouble(withPath(folder));
  const subject = await startWidgets(env);
  t.after(() => (subject.kill(), subject.driver.close()));

  const { ocr_tree, ocr_error } = await tool('get_window_tree', { pid: subject.pid, include_ocr: true }, env);
  assert.match(ocr_tree ?? ocr_error, /\[OcrWord\] "Zoë" \(bounds: \[\d+,\d+,30,10\]\)/);
  const { width, data } = PNG.sync.read(readFileSync(join(folder, 'page.png')));
  assert.ok(width > 900 && data.includes(255) && data.some((level) => level < 100));
  await tool('click_element', { pid: subject.pid, selector: 'ocr:Zoë', timeout_ms: 30_000 }, env);
  assert.deepEqual(subject.events(), [['released', 25]]);
  const script = join(folder, 'script.ps1');
  assert.match(readFileSync(script, 'utf8'), /RecognizeAsync.*\} \}$/);
  const { stdout } = await run('pwsh', ['-NoProfile', '-Command', PARSE], {
    env: { ...process.env, SCRIPT: script },
  });
  assert.equal(stdout.trim(), '0 errors');
});
