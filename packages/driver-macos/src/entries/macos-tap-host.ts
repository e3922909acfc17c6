import type { HandInput } from '@terminator-kit/accessibility';
import { serveListener } from '@terminator-kit/driver-host';
import { openTap } from '../input/tap.ts';
import { System } from '../native/system.ts';

const [root = '/'] = process.argv.slice(2);
serveListener<HandInput>((reserved, emit) => openTap(new System(root), reserved, emit));
