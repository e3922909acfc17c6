import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installSkill, skillText } from './index.ts';

test('an install replaces its own copy, but not one that was edited', () => {
  const [before, folder] = [process.cwd(), mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'skill-'))];
  const [claude, others] = ['.claude', '.agents'].map((name) =>
    join(folder, name, 'skills/terminator/SKILL.md'),
  );
  const install = (force = false) => installSkill('terminator', { project: true, force });
  process.chdir(folder);
  try {
    install();
    writeFileSync(claude, `\uFEFF${readFileSync(claude, 'utf8').replaceAll('\n', '\r\n')}`);
    install();
    expect(readFileSync(claude, 'utf8').startsWith(skillText('terminator'))).toBe(true);

    rmSync(claude);
    appendFileSync(others, 'My own rule.\n');
    expect(install).toThrow(`${others} has been edited`);
    expect([existsSync(claude), readFileSync(others, 'utf8')]).toEqual([
      false,
      expect.stringContaining('My own'),
    ]);
    install(true);
    expect(readFileSync(others, 'utf8')).not.toContain('My own');
  } finally {
    process.chdir(before);
  }
});
