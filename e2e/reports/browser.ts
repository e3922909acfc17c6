import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { launch } from 'puppeteer-core';
import { OFFLINE_FLAGS } from '../browser/site.ts';
import { temporaryFolder, temporaryHome } from '../support/index.ts';

/** Chromium, for reading reports as a person or a CI system would. Close it when the tests end. */
export async function startReader() {
  const browser = await launch({
    executablePath: '/usr/bin/chromium',
    args: ['--no-sandbox', ...OFFLINE_FLAGS],
    userDataDir: temporaryFolder(),
    env: temporaryHome().env,
    timeout: 100_000,
  });
  return {
    close: () => browser.close(),

    async open(file: string) {
      const page = await browser.newPage();
      const requests: string[] = [];
      page.on('request', (request) => requests.push(request.url()));
      await page.goto(file.startsWith('http:') ? file : pathToFileURL(file).href);
      const texts = (selector: string) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
      return {
        page,
        texts,
        /** What it fetched besides itself. */
        fetched: () => requests.slice(1).filter((url) => !url.startsWith('data:')),
        /** Each row of the timeline as `status name`, indented by its depth. */
        rows: () =>
          page.$$eval('#timeline li', (all) =>
            all.map(
              (item) =>
                `${' '.repeat(Number(item.style.getPropertyValue('--depth')))}${item.className} ${item.querySelector('.name').textContent}`,
            ),
          ),
        pictureWidths: (selector: string) =>
          page.$$eval(`${selector} img`, (all) => all.map((image) => image.naturalWidth)),
      };
    },

    /** Each test case as `outcome name`, and the suite's own count of failures. */
    async junit(file: string) {
      const [page] = await browser.pages();
      return page.evaluate(
        (xml) => {
          const parsed = new DOMParser().parseFromString(xml, 'application/xml');
          if (parsed.querySelector('parsererror')) throw new Error(parsed.documentElement.textContent);
          return {
            failures: Number(parsed.querySelector('testsuite').getAttribute('failures')),
            cases: [...parsed.querySelectorAll('testcase')].map(
              (one) =>
                `${one.querySelector('failure, skipped')?.tagName ?? 'ok'} ${one.getAttribute('name')}`,
            ),
          };
        },
        readFileSync(file, 'utf8'),
      );
    },
  };
}
