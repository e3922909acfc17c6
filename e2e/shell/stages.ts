import { join } from 'node:path';
import { flatDocument } from '../applications/office.ts';
import { offlineFirefoxProfile, startShop } from '../applications/testing/shop.ts';
import { OFFLINE_BROWSER } from '../browser/site.ts';
import { quietHome } from '../desktop/testing/applications.ts';
import { temporaryHome } from '../support/index.ts';
import { shellIn } from './shell.ts';

const shops = [];
afterEach(() => shops.splice(0).forEach((shop) => shop.close()));

/** Its folder holds an empty stock.fods. */
export function shellWithOffice() {
  const shell = shellIn(quietHome());
  shell.write('stock.fods', flatDocument('spreadsheet'));
  return shell;
}

/** Its folder holds plan.txt, and SHOP_PASSWORD is set. */
export async function shellWithShop() {
  const shell = shellIn(temporaryHome({ ...OFFLINE_BROWSER, SHOP_PASSWORD: 'hunter22' }));
  offlineFirefoxProfile(join(shell.path, '.local/share/terminator/browser/firefox'));
  shell.write('plan.txt', 'two doors');
  const shop = await startShop();
  shops.push(shop);
  return { ...shell, shop };
}
