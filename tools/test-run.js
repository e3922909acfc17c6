// Jest's global set-up: one temporary folder for the whole run, which every worker can share.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathWithPrograms } from './setup/run.js';

export default function startTestRun() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tk-')));
  process.env.TEST_RUN_FOLDER = folder;
  // Nx sets this for its tasks, and it would colour what the commands under test print.
  delete process.env.FORCE_COLOR;
  process.env.PATH = pathWithPrograms();
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
}
