import type { Variables } from '@terminator-kit/job-model';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { JobFrame } from '../run/frames.ts';
import { writeShims } from './shims.ts';

/** Sends what a job installs "globally" to a folder of its own, whose programs it finds first. Caches stay shared. */
export function givePrivatePrefix(frame: JobFrame): void {
  const { hostEnv } = frame.setting.launch;
  const prefix = join(String(frame.runner.temp), '_prefix');
  const bin = join(prefix, 'bin');
  const goPath = hostEnv.GOPATH?.split(delimiter)[0] || join(hostEnv.HOME ?? homedir(), 'go');
  const variables: Variables = {
    NPM_CONFIG_PREFIX: prefix,
    GOPATH: prefix,
    GOMODCACHE: hostEnv.GOMODCACHE || join(goPath, 'pkg', 'mod'),
    CARGO_INSTALL_ROOT: prefix,
    GEM_HOME: prefix,
    PIPX_HOME: join(prefix, 'pipx'),
    PIPX_BIN_DIR: bin,
    UV_TOOL_DIR: join(prefix, 'uv'),
    UV_TOOL_BIN_DIR: bin,
    ...(hostEnv.GOBIN && { GOBIN: bin }),
    ...(hostEnv.GEM_HOME && { GEM_PATH: [hostEnv.GEM_HOME, hostEnv.GEM_PATH ?? ''].join(delimiter) }),
    ...(hostEnv.PNPM_HOME && { PNPM_HOME: bin }),
    // npm sets this spelling for its scripts, and reads both.
    ...(hostEnv.npm_config_prefix && { npm_config_prefix: prefix }),
  };
  Object.assign(frame.privateEnv, variables);
  const added =
    process.platform === 'win32'
      ? [bin, prefix]
      : [bin, join(prefix, 'shims'), join(prefix, 'python', 'bin')];
  frame.paths = [...new Set([...frame.paths, ...added])];
  if (process.platform === 'win32' || existsSync(bin)) return;

  mkdirSync(bin, { recursive: true });
  if (hostEnv.PNPM_HOME) symlinkSync(join(hostEnv.PNPM_HOME, 'store'), join(bin, 'store'));
  writeShims(prefix, frame);
}
