import { textToStrokes } from '@terminator-kit/accessibility';
import { Progress, ToolRegistry } from '@terminator-kit/core';
import { Desktop } from '@terminator-kit/desktop';
import { desktopTools } from '@terminator-kit/desktop-tools';
import { Notes, type Summary } from '../notes.ts';
import { PointedCells } from '../pointed-cells.ts';
import { stepOf } from '../steps.ts';
import { boundsOf, Form, rig } from './form.ts';

/** Records a person who fills in the form and sends it, again and again. The benchmarks time this too. */
export async function recordForms(forms: number, path: string): Promise<Summary & { savingMs: number }> {
  // The form's nodes come with all their details.
  const desktop = new Desktop({ tree: { describe: async () => {}, silenceMs: () => 0 } });
  const registry = new ToolRegistry(desktopTools({ desktop: async () => desktop }));
  const cells = new PointedCells(desktop);
  const form = new Form();
  const person = rig(() => form.nodes(), {
    make: (outcome) => Progress.run({}, (progress) => stepOf(outcome, desktop, cells, registry, progress)),
  });
  const click = (name: string) => {
    person.click(boundsOf(name));
    form.click(name);
    person.pause();
  };
  person.pause();
  for (let number = 1; number <= forms; number++) {
    click('Name');
    for (const stroke of [{ character: 'a', modifiers: ['Ctrl'] }, ...textToStrokes(`Ada ${number}`)]) {
      person.key(stroke);
      form.key(stroke);
    }
    person.pause();
    click('Send');
  }
  const steps = await Promise.all(person.outcomes());
  const notes = new Notes({ path, registry, overwrite: true });
  const start = performance.now();
  notes.update(steps, steps, true);
  const savingMs = performance.now() - start;
  return { ...notes.finish(steps, {}), savingMs };
}
