import type { Driver } from '@terminator-kit/accessibility';
import type { Natives } from './atspi/pairing.ts';
import type { PrimarySelection } from './atspi/toolkit.ts';

/** The part of a driver that the display server provides. */
export interface DisplayPorts extends Pick<
  Driver,
  'input' | 'windows' | 'screen' | 'overlays' | 'clipboard' | 'capture'
> {
  /** Where the tree needs more of the windows than their list. */
  natives?: Natives;
  primary?: PrimarySelection;
  /** Releases any held button, and removes the overlays. */
  close(): void;
}
