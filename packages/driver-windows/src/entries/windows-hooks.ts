import { serveListener } from '@terminator-kit/driver-host';
import { setHooks } from '../input/hooks.ts';

serveListener(setHooks);
