import { NODES } from '../support/index.ts';
import { describeSandbox } from './sandbox-cases.ts';

describe.each(Object.entries(NODES))('quickjs on Node %s', (_version, node) =>
  describeSandbox(node, { limits: true }),
);
