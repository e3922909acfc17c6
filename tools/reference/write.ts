import { createRuntime } from '@terminator-kit/sdk';
import { writeFileSync } from 'node:fs';
import { renderToolReference } from './tool-reference.ts';

writeFileSync(
  new URL('../../docs/reference/tools.md', import.meta.url),
  renderToolReference(createRuntime({}).registry.tools),
);
