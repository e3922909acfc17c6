import type * as api from './api.ts';
import { type ClassicClasses, createProxyClasses } from './proxies.ts';
import { workerTransport } from './worker-transport.ts';

const classes = createProxyClasses(workerTransport());

export const Desktop: ClassicClasses['Desktop'] = classes.Desktop;
export const Locator: ClassicClasses['Locator'] = classes.Locator;
export const Element: ClassicClasses['Element'] = classes.Element;
export type Desktop = api.Desktop;
export type Locator = api.Locator;
export type Element = api.Element;
