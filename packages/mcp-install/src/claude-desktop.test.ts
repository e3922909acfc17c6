import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claudeDesktopSettings } from './claude-desktop.ts';

const USUAL = 'Roaming/Claude/claude_desktop_config.json';
const PACKAGE = 'Local/Packages/Claude_pzs8sxrjxfjjc';
const PACKAGED = `${PACKAGE}/LocalCache/${USUAL}`;

test.each([
  ['no package', ['Local/Packages/ClaudeHelper_abc/x'], USUAL],
  ['a package with settings of its own', [PACKAGED, USUAL], PACKAGED],
  ['a package with no settings yet', [`${PACKAGE}/x`], PACKAGED],
  ["a package that reads an earlier installation's settings", [`${PACKAGE}/x`, USUAL], USUAL],
])("Claude Desktop's settings are found with %s", (_, files, expected) => {
  const root = mkdtempSync(join(process.env.TEST_RUN_FOLDER, 'AppData'));
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), '{}');
  }
  expect(claudeDesktopSettings(join(root, 'Roaming'), join(root, 'Local'))).toBe(join(root, expected));
});
