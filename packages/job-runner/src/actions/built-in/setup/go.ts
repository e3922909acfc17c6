import { readTextFile } from '@terminator-kit/core';
import { basename, join } from 'node:path';
import { processEnvironment } from '../../../steps/step-environment.ts';
import { majorOf } from '../inputs.ts';
import { expose } from './expose.ts';
import type { Tool } from './tool.ts';

/** From this release, the action reads the `toolchain` line, and keeps Go from fetching another version itself. */
const PINS_TOOLCHAIN = 6;

export const go: Tool = {
  name: 'go',
  condaPackage: 'go',
  aliases: ['golang'],
  inputs: ['cache-key-prefix'],
  versionsIn(path, { active }) {
    if (!/^go\.(mod|work)$/.test(basename(path))) return undefined;
    const text = readTextFile(path);
    const readsToolchain =
      majorOf(active) >= PINS_TOOLCHAIN && processEnvironment(active, {}).GOTOOLCHAIN !== 'local';
    const found = (readsToolchain && /^toolchain\s+go(\S+)/m.exec(text)) || /^go\s+(\S+)/m.exec(text);
    return found?.slice(1, 2) ?? [];
  },
  understand(text) {
    if (text === 'stable' || text === 'oldstable')
      return { range: '*', behindNewest: text === 'stable' ? 0 : 1 };
    return { range: text.replace(/^go/, '') };
  },
  async *find(ask) {
    const [, version = '', patch = '.0'] =
      /go(\d+\.\d+)(\.\d+)?/.exec((await ask('go', 'version')) ?? '') ?? [];
    const root = version && (await ask('go', 'env', 'GOROOT'))?.trim();
    if (root) yield { version: version + patch, bin: join(root, 'bin'), location: join(root, 'bin', 'go') };
  },
  async use({ version, bin, location }, { active, ask }) {
    const { outputs, env } = active.exports;
    expose(active, bin, ['go', 'gofmt']);
    outputs['go-version'] = version;
    if (majorOf(active) >= PINS_TOOLCHAIN) env.GOTOOLCHAIN = 'local';
    if (processEnvironment(active, {}).GOROOT) env.GOROOT = '';
    // conda-forge's build names a C compiler of its own, without which it would switch cgo off.
    if ((await ask(location, 'env', 'CC'))?.includes('-conda-')) Object.assign(env, { CC: 'cc', CXX: 'c++' });
  },
};
