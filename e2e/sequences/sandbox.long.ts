import { packageRoot } from '@terminator-kit/core';
import { join } from 'node:path';
import { NODES } from '../support/index.ts';
import { describeSandbox } from './sandbox-cases.ts';

const newest = join(packageRoot(), 'node_modules/.cache/programs/node-26/bin/node');

describe.each(Object.entries({ ...NODES, 26: newest }))('quickjs on Node %s', (_version, node) =>
  describeSandbox(node, { limits: true }),
);
