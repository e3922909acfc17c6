import type { DesktopTransport } from '@terminator-kit/scripting';
import type * as api from './api.ts';
import { limited } from './call-limit.ts';
import { type ClassicClasses, createProxyClasses } from './proxies.ts';
import { workerTransport } from './worker-transport.ts';

let transport = workerTransport();

/** In a workflow's process the desktop is its parent's, also for a file that makes a `Desktop` of its own. */
export function useTransport(other: DesktopTransport): void {
  transport = other;
}

const classes = createProxyClasses(limited(() => transport));

export const Desktop: ClassicClasses['Desktop'] = classes.Desktop;
export const Locator: ClassicClasses['Locator'] = classes.Locator;
export const Element: ClassicClasses['Element'] = classes.Element;
export type Desktop = api.Desktop;
export type Locator = api.Locator;
export type Element = api.Element;
