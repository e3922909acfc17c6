import { allWithTraits, traitsOf, withTraits } from './argument-traits.ts';
import { checkSchema, objectSchema } from './schema.ts';

const fields = {
  run: withTraits({ kind: 'script', formerNames: ['command'] }, { type: 'string' }),
  ...allWithTraits({ transient: true }, { check: withTraits({ kind: 'selector' }, { type: 'string' }) }),
  count: { type: 'integer' },
} as const;

test('an argument is known by its present and its former names', () => {
  expect(
    ['run', 'command', 'count', 'absent', 'toString'].map((name) => traitsOf(fields, name).kind),
  ).toEqual(['script', 'script', undefined, undefined, undefined]);
});

test('traits add up, and outlast the copying of a schema', () => {
  const copied = { check: { ...fields.check, description: 'Reworded.' } };
  expect(traitsOf(copied, 'check')).toEqual({ kind: 'selector', transient: true });
});

test('neither a client nor the schema check sees a trait', async () => {
  expect(JSON.parse(JSON.stringify(fields))).toEqual({
    run: { type: 'string' },
    check: { type: 'string' },
    count: { type: 'integer' },
  });
  expect(await checkSchema(objectSchema(fields), { run: 1 })).toEqual([
    { path: ['run'], message: 'must be string' },
  ]);
});
