import type { Toolkit } from '../atspi/application.ts';
import { generic } from './generic.ts';
import { hasOpenMenu } from './gtk3-menus.ts';

export const gtk3: Toolkit = {
  ...generic,
  recognizes: ({ toolkitName }) => /^gtk$/i.test(toolkitName),
  // galculator animates a pressed button for 100 ms, and swallows a second press until then.
  pacing: { repeatGapMs: 150, actionLagMs: 0, characterLagMs: 0, commandLagMs: 0, treeLagMs: 150 },
  scaleStep: 1,
  htmlAttributes: false,
  hasOpenMenu,
  tidy(node, item, parent) {
    generic.tidy?.(node, item, parent);
    if (node.role === 'MenuItem') node.actionMayBlock = true;
  },
};
