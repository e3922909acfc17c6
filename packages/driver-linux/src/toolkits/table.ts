import type { Toolkit } from '../atspi/application.ts';
import type { Identity } from '../atspi/toolkit.ts';
import { chromium } from './chromium.ts';
import { firefox } from './firefox.ts';
import { generic } from './generic.ts';
import { gtk3 } from './gtk3.ts';
import { gtk4 } from './gtk4.ts';
import { libreoffice } from './libreoffice.ts';
import { qt } from './qt.ts';
import { swing } from './swing.ts';

/** The first that recognizes an application is its toolkit. */
const TOOLKITS: readonly Toolkit[] = [chromium, firefox, libreoffice, gtk4, gtk3, qt, swing];

export function identifyToolkit(identity?: Identity): Toolkit {
  return (identity && TOOLKITS.find((toolkit) => toolkit.recognizes(identity))) ?? generic;
}
