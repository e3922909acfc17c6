import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE_BROWSER, startSite } from '../browser/site.ts';
import { runBin, succeeded, temporaryHome } from '../support/index.ts';
import { record, tasks } from './recorded-tasks.ts';

let site;
beforeAll(async () => (site = await startSite()));
afterAll(() => site.close());

const { mousepad, form } = tasks(() => site);

test.each(Object.entries({ mousepad, form }))(
  'a task on the %s, saved as TypeScript, type-checks and replays with other inputs',
  async (_name, task) => {
    const code = await record(task, 'task.ts');
    expect(code).not.toContain('hunter2');
    const { path, env } = temporaryHome(OFFLINE_BROWSER);
    writeFileSync(join(path, 'task.ts'), code);
    await succeeded(
      runBin('terminator', ['mcp', 'exec', 'typecheck_workflow', '{"workflow_path": "task.ts"}'], { env }),
    );
    const inputs = task.inputs(1, path);
    const args = ['mcp', 'run', 'task.ts', '--json', '--inputs', JSON.stringify(inputs)];
    const result = JSON.parse(await succeeded(runBin('terminator', args, { env })));
    expect(result.warnings).toBeUndefined();
    task.judge(inputs, result);
  },
  300_000,
);
