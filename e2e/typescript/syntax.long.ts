import { home, workflowText } from './testing/project.ts';

const DOUBLED = {
  standard: 'const doubled = (method: any) => () => method() * 2;',
  experimental:
    'const doubled = (_class: any, _name: any, { value }: any) => ({ value: () => value() * 2 });',
};

test.each(['standard', 'experimental'])(
  "namespaces and %s decorators run, and a failure names the user's line",
  async (kind) => {
    const { record } = home({
      'tsconfig.json': JSON.stringify({
        compilerOptions: { experimentalDecorators: kind === 'experimental' },
      }),
      'rates.ts': 'export namespace Rates { export const vat = 21; }',
      'till.ts': `import { Rates } from './rates';
${DOUBLED[kind]}
export class Till {
  @doubled total(): number { return Rates.vat; }
  jam(): never { throw new Error('jammed'); }
}`,
      'flow.ts': `import { Till } from './till';
${workflowText({ sum: '() => ({ data: new Till().total() })', jam: '() => new Till().jam()' })}`,
    });
    expect(await record('flow.ts')).toMatchObject({
      results: [{ result: { content: [42] } }, { status: 'error' }],
      failure: { file: 'till.ts', line: 5, column: 24 },
    });
  },
);

test('what `using` holds is disposed of on Node 20', async () => {
  const step = `() => { using held = { [Symbol.dispose]: () => fs.appendFileSync('marks', 'freed') }; fs.appendFileSync('marks', 'used '); }`;
  const { run, read } = home({ 'flow.ts': workflowText({ step }) });
  expect((await run('flow.ts')).code).toBe(0);
  expect(read('marks')).toBe('used freed');
});
