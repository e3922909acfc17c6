import { Progress } from '@terminator-kit/core';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Each way in which a descendant can be hard to end. `./stay NAME` writes its pid to NAME and sleeps. */
const WAYS = {
  plain: './stay plain &',
  timeout: 'timeout 300 ./stay timeout &',
  session: 'setsid ./stay session &',
  job: 'set -m; ./stay job & set +m',
  daemon: '(setsid ./stay daemon &)',
  bare: 'env -i setsid ./stay bare &',
  hidden: '(env -i setsid ./stay hidden >/dev/null 2>&1 &)',
  closed: `(env -i bash -c 'exec 31<&-; set -m; ./stay closed &')`,
  deaf: `(trap '' TERM HUP; setsid ./stay deaf &)`,
  stopped: `setsid sh -c 'echo $$ > stopped; kill -STOP $$; exec sleep 300' &`,
  forker: `setsid sh -c 'trap "" TERM; echo $$ > forker; while :; do setsid sleep 300 & echo $! >> forked; sleep 0.05; done' &`,
};

export function until<T>(probe: () => T | undefined | false): Promise<T> {
  return Progress.run({ timeoutMs: 30_000, what: `Waiting for ${probe}` }, (progress) =>
    progress.poll(10, probe),
  );
}

export function isRunning(pid: number | string): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A folder with a bash script, `brood`, that starts a descendant in each of those ways and waits. */
export function brood() {
  const folder = mkdtempSync(join(tmpdir(), 'brood-'));
  const script = join(folder, 'brood');
  writeFileSync(join(folder, 'stay'), '#!/bin/sh\necho $$ > "$1"; exec sleep 300\n', { mode: 0o755 });
  writeFileSync(script, `#!/bin/bash\ncd '${folder}'\n${Object.values(WAYS).join('\n')}\nexec sleep 300\n`, {
    mode: 0o755,
  });
  const pidsIn = (name: string) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1) : [];
  const names = [...Object.keys(WAYS), 'forked'];
  return {
    folder,
    script,
    stay: (name: string) => `${folder}/stay ${folder}/${name}`,
    pidOf: async (name: string) => Number(await until(() => pidsIn(name)[0])),
    born: () => until(() => names.every((name) => pidsIn(name).length > 0)),
    survivors: () => names.filter((name) => pidsIn(name).some(isRunning)),
  };
}
