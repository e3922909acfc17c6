import { AutomationError } from '@terminator-kit/core';
import type { DisplayPorts } from '../display-ports.ts';

const ELSEWHERE =
  'Or log in to an X11 session, or set TERMINATOR_HEADLESS=true to work on a private display.';

function refusal(what: string, instead: string): () => never {
  return () => {
    throw new AutomationError('UnsupportedOperation', `${what} is not possible on this Wayland desktop`, {
      hint: `${instead} ${ELSEWHERE}`,
    });
  };
}

const rejecting = (refuse: () => never) => async (): Promise<never> => refuse();

/**
 * For a compositor that offers no way to locate windows, send input or read the screen. Xwayland
 * would accept all three and reach its own windows only, so it is not used: a refusal beats a lost click.
 */
export function refusingPorts(): DisplayPorts {
  const pointer = refusal(
    'Pointer input',
    'Use invoke_element, set_selected or select_option, which need no pointer.',
  );
  const keys = refusal('Key input', 'Use set_value or invoke_element, which need no keys.');
  const pixels = refusal('Reading the screen', 'Use get_window_tree to see what a window holds.');
  const drawing = refusal('Drawing over other windows', 'Use get_window_tree to see what a window holds.');
  const clipboard = rejecting(refusal('Using the clipboard', 'Run wl-copy or wl-paste through run_command.'));
  const click = rejecting(pointer);
  return {
    input: {
      sendKeys: rejecting(keys),
      pointerPosition: pointer,
      movePointer: click,
      click,
      setButton: click,
      drag: click,
      wheel: click,
    },
    windows: {
      list: () => [],
      at: () => undefined,
      command: rejecting(refusal('Managing windows', "Invoke the window's own buttons.")),
      place: rejecting(refusal('Moving a window', 'Leave it where it is.')),
      drain: () => Promise.resolve(),
    },
    screen: { monitors: pixels, capture: rejecting(pixels) },
    overlays: { showBoxes: drawing, showBanner: drawing },
    clipboard: { read: clipboard, write: clipboard },
    close: () => undefined,
  };
}
