import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startMcp, temporaryHome } from '../support/index.ts';

test('a recording saved as TypeScript keeps data as data, and secrets and failures as they were', async () => {
  const { path, env } = temporaryHome();
  const mcp = await startMcp({ env });
  const written = () => readFileSync(join(path, 'out.txt'), 'utf8');
  try {
    const odd = "`${x}` \\n 'é' \u2028\r{{ who }}";
    await mcp.call('execute_sequence', {
      variables: { pin: { secret: true } },
      inputs: { who: 'Ada', pin: 's3cr3t' },
      steps: [
        {
          tool_name: 'run_command',
          arguments: { run: 'printf "%s|" ${{ who }} "${{ pin }}" `echo \\\\` > out.txt' },
        },
      ],
    });
    await mcp.call('run_command', { run: 'printf %s "$ODD" >> out.txt', env: { ODD: odd } });
    await mcp.call('run_command', { run: 'test ! -e stop' });
    const recorded = written();
    await mcp.call('save_sequence', { path: 'flow.ts', variables: { who: 'Ada' } });
    expect(readFileSync(join(path, 'flow.ts'), 'utf8')).not.toContain('s3cr3t');

    rmSync(join(path, 'out.txt'));
    const who = '$(touch stop); "x" {{ pin }}';
    const replay = { url: join(path, 'flow.ts'), inputs: { who, pin: 'other-pin' } };
    const record = await mcp.call('execute_sequence', replay);
    expect([record.status, record.warnings]).toEqual(['success', undefined]);
    expect(written()).toBe(recorded.replace('Ada|s3cr3t', () => `${who}|other-pin`));
    expect(JSON.stringify(record)).not.toContain('other-pin');

    await mcp.call('run_command', { run: 'touch stop' });
    expect((await mcp.attempt('execute_sequence', replay)).json).toMatchObject({
      status: 'failed',
      failure: { file: 'flow.ts', error: expect.stringContaining('exited with status 1') },
    });
  } finally {
    await mcp.close();
  }
});

test('in a recording saved as TypeScript, a script has a desktop and its values reach the next, in a resumed run too', async () => {
  const { path, env } = temporaryHome();
  const mcp = await startMcp({ env });
  const script = (run: string) => ({ tool_name: 'run_command', arguments: { engine: 'node', run } });
  const out = join(path, 'out.txt');
  try {
    await mcp.call('execute_sequence', {
      steps: [
        script("setEnv({ unit: desktop.isCancelled() || 'kg' }); return { total: 42 };"),
        script(`require('fs').appendFileSync(${JSON.stringify(out)}, env.total + unit + ' ');`),
      ],
    });
    await mcp.call('save_sequence', { path: 'flow.ts' });
    const url = join(path, 'flow.ts');
    const { last_step_id } = await mcp.call('execute_sequence', { url });
    await mcp.call('execute_sequence', { url, start_from_step: last_step_id });
    expect(readFileSync(out, 'utf8')).toBe('42kg 42kg 42kg ');
  } finally {
    await mcp.close();
  }
});
