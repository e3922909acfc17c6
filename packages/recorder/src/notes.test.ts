import { jest } from '@jest/globals';
import { ToolRegistry } from '@terminator-kit/core';
import { desktopTools } from '@terminator-kit/desktop-tools';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Notes } from './notes.ts';
import { plainStep } from './steps.ts';

afterEach(() => jest.restoreAllMocks());

test('after a slow save the next waits for a pause, and no step is told before it is saved', () => {
  const path = join(mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'notes')), 'flow.yml');
  const told: string[] = [];
  const notes = new Notes({
    path,
    registry: new ToolRegistry(desktopTools({})),
    say: (line) => told.push(line),
  });
  const steps = ['One', 'Two'].map((name) =>
    plainStep('click_element', { selector: `name:${name}` }, name, name),
  );
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => (now += 100));
  const state = () => [readFileSync(path, 'utf8').includes('name:Two'), told.length];
  notes.update(steps.slice(0, 1), steps.slice(0, 1), false);
  notes.update(steps, steps, false);
  expect(state()).toEqual([false, 1]);
  notes.update(steps, steps, true);
  expect(state()).toEqual([true, 2]);
});
