import { packageRoot } from '@terminator-kit/core';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkAgainstSchema } from './check-schema.ts';
import { Findings } from '../load/findings.ts';
import type { SchemaNode } from '../model/schema-nodes.ts';

const WORKFLOW_SCHEMA: SchemaNode = JSON.parse(
  readFileSync(join(packageRoot(), 'schemas/job-workflow.schema.json'), 'utf8'),
);
const LEAVES = ['text', 'file', 0, 1, 1.5, -1, true, false, null, [], {}, ['text'], [{}], { stray: 1 }];

/** A document that follows the schema down one path, picked by `turns`, and ends in `leaf`. */
function documentAlong(given: SchemaNode, [turn, ...turns]: number[], leaf: unknown): unknown {
  const node = WORKFLOW_SCHEMA.definitions![given.$ref?.split('/').at(-1) ?? ''] ?? given;
  const ways: [string | undefined, SchemaNode][] = Object.entries(node.properties ?? {});
  if (node.additionalProperties) ways.push(['any', node.additionalProperties]);
  if (node.items) ways.push([undefined, node.items]);
  if (turn === undefined || ways.length === 0) return leaf;
  const [key, child] = ways[turn % ways.length]!;
  const inner = documentAlong(child, turns, leaf);
  return key === undefined ? [inner] : { [key]: inner };
}

test('a document has findings exactly when Ajv rejects it', () => {
  const validate = new Ajv({ strict: false }).compile(WORKFLOW_SCHEMA);
  const verdicts = new Set();
  fc.assert(
    fc.property(
      fc.array(fc.noBias(fc.nat(9999)), { minLength: 1 }),
      fc.constantFrom<unknown>(...LEAVES),
      (turns, leaf) => {
        const findings = new Findings('any.yml');
        findings.root = { jobs: {}, ...(documentAlong(WORKFLOW_SCHEMA, turns, leaf) as object) };
        checkAgainstSchema(WORKFLOW_SCHEMA, findings);
        verdicts.add(findings.list.length === 0);
        return (findings.list.length === 0) === validate(findings.root);
      },
    ),
    { seed: 19, numRuns: 5000 },
  );
  expect(verdicts.size).toBe(2);
});
