import { fromRoot, runFarm } from './farm.ts';

test('the docs carry the files that are shipped', () => {
  for (const file of ['haproxy.cfg', 'terminator-mcp-agent@.service']) {
    expect(fromRoot('docs/guide/http.md')).toContain(fromRoot(`examples/farm/${file}`));
  }
});

test('behind HAProxy, each sequence of 6 clients runs once', async () => {
  expect((await runFarm(6)).flat().sort()).toEqual([1, 2, 3, 4, 5, 6]);
}, 400_000);
