import type { Driver } from '@terminator-kit/accessibility';

/** The part of a driver that the display server provides. */
export interface DisplayPorts extends Pick<
  Driver,
  'input' | 'windows' | 'screen' | 'overlays' | 'clipboard'
> {
  /** Releases any held button, and removes the overlays. */
  close(): void;
}
