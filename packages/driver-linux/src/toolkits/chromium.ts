import { flatten } from '@terminator-kit/accessibility';
import type { Toolkit } from '../atspi/application.ts';
import { generic } from './generic.ts';

export const chromium: Toolkit = {
  ...generic,
  recognizes: ({ toolkitName }) => /chrom/i.test(toolkitName),
  // It batches its tree updates, and sends positions every 500 ms at most (`GetLocationSerializationDelay`).
  pacing: {
    repeatGapMs: 0,
    actionLagMs: 0,
    characterLagMs: 0,
    commandLagMs: 0,
    treeLagMs: 700,
    layoutLagMs: 600,
  },
  // Its cache lacks every page that was loaded after its first client came.
  bulk: 'outline',
  plainRoles: [...generic.plainRoles, 'DataItem', 'HeaderItem', 'ListItem'],
  hitTest: 'late',
  fieldsDropNumbers: true,
  choiceOf: (node) => flatten(node).find(({ selected }) => selected)?.name,
};
