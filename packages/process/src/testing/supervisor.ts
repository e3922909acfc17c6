import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** The arguments for a Node that runs `code` with this package as `kit`, and then stays. */
export function supervisorArguments(code: string): string[] {
  const entry = JSON.stringify(new URL('../index.ts', import.meta.url).href);
  const script = `import * as kit from ${entry};
    const stdio = ['ignore', 'ignore', 'ignore'];
    ${code};
    console.log('ready');
    setTimeout(() => {}, 100_000);`;
  return ['--input-type=module', '-e', script];
}

/** Starts that Node in a group of its own, and waits until the code has run. */
export async function supervisor(code: string) {
  const child = spawn(process.execPath, supervisorArguments(code), {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  await Promise.race([
    once(child.stdout, 'data'),
    exited.then(() => Promise.reject(new Error('It ended early'))),
  ]);
  const kill = async (target = child.pid!) => {
    process.kill(target, 'SIGKILL');
    await exited;
  };
  return { pid: child.pid!, kill };
}
