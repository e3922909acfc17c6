import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { profilesOf } from './places.ts';

const HOME = mkdtempSync(join(process.env.TEST_RUN_FOLDER, 'home'));
const program = (name, text) => (writeFileSync(join(HOME, name), text), join(HOME, name));
const profileOf = (brand, executable) =>
  profilesOf({ HOME, XDG_DATA_HOME: join(HOME, '.local/share') }, { brand, executable })[0];

test("a snap's profile lies where its confinement allows, whether it is run by its link or by Ubuntu's script", () => {
  symlinkSync(program('snap', ''), join(HOME, 'chromium'));
  const wrapper = program(
    'firefox',
    '#!/bin/sh\nif ! [ -x /snap/bin/firefox ]; then exit 1; fi\nexec /snap/bin/firefox "$@"\n',
  );
  expect(profileOf('chromium', join(HOME, 'chromium')).folder).toBe(
    join(HOME, 'snap/chromium/common/terminator/browser/chromium'),
  );
  expect(profileOf('firefox', wrapper).folder).toBe(
    join(HOME, 'snap/firefox/common/terminator/browser/firefox'),
  );
});

test("Firefox's preferences are added once, and give way to the user's own", () => {
  const profile = profileOf('firefox', program('plain', '#!/bin/sh\nexec /usr/lib/firefox/firefox "$@"\n'));
  expect(profile.folder).toBe(join(HOME, '.local/share/terminator/browser/firefox'));
  const [file, own] = [
    join(profile.folder, 'user.js'),
    'user_pref("browser.download.alwaysOpenPanel", true);',
  ];
  mkdirSync(profile.folder, { recursive: true });
  writeFileSync(file, own);
  profile.prepare();
  profile.prepare();
  const lines = readFileSync(file, 'utf8').split('\n');
  expect(lines.filter((line) => line.includes('remote.prefs.recommended'))).toHaveLength(1);
  expect(lines.at(-1)).toBe(own);
});
