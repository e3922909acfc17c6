import { objectSchema, toolFamily, withTraits } from '@terminator-kit/core';
import type { DesktopAccess } from '../ui/context.ts';

/** The clipboard is no window: these tools take no turn at the input, and show no banner. */
const defineTool = toolFamily<DesktopAccess>();

const setClipboard = defineTool({
  name: 'set_clipboard',
  unlisted: true,
  description: 'Put text on the clipboard.',
  effect: 'input',
  recording: { readsBack: true },
  input: objectSchema({ text: withTraits({ kind: 'text', variables: 'words' }, { type: 'string' }) }, [
    'text',
  ]),
  async run({ text }, call) {
    const { clipboard } = (await call.desktop(call.progress)).driver;
    await clipboard.write(text, call.progress);
    // A clipboard manager may take the text over at once, and change it.
    return {
      data: { text, effect: (await clipboard.read(call.progress)) === text ? 'confirmed' : 'unconfirmed' },
    };
  },
});

const getClipboard = defineTool({
  name: 'get_clipboard',
  unlisted: true,
  description: 'Read the text on the clipboard.',
  effect: 'read',
  input: objectSchema({}),
  unusedArguments: ['timeout_ms'],
  async run(_args, call) {
    const { clipboard } = (await call.desktop(call.progress)).driver;
    return { data: { text: await clipboard.read(call.progress) } };
  },
});

export const clipboardTools = [setClipboard, getClipboard];
