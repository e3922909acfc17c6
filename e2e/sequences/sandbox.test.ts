import { NODES } from '../support/index.ts';
import { describeSandbox } from './sandbox-cases.ts';

describe('quickjs on Node 20', () => describeSandbox(NODES[20], { limits: false }));
