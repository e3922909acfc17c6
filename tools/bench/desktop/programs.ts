// The documents that are read, and the commands that show them.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes its files into a new folder, and gives a command and part of the title that its window will have. */
export type Program = (folder: string) => { command: string[]; title: string };

const CHROMIUM_FLAGS = [
  '--no-first-run',
  '--disable-gpu',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--password-store=basic',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** With these Firefox looks up no name, and opens no page of its own. */
const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.aboutwelcome.enabled': false,
  'browser.newtab.preload': false,
  'browser.preonboarding.enabled': false,
  'termsofuse.bypassNotification': true,
};

const NO_FIRST_RUN = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
  <item oor:path="/org.openoffice.Office.Common/Misc">
    <prop oor:name="ShowTipOfTheDay"><value>false</value></prop><prop oor:name="FirstRun"><value>false</value></prop>
  </item>
  <item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.0</value></prop></item>
</oor:items>`;

const SENTENCE = 'The goods were counted, packed and handed to the carrier on the day that was agreed. ';

function written(folder: string, name: string, text: string): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function repeated(count: number, piece: (number: number) => string): string {
  return Array.from({ length: count }, (_, at) => piece(at + 1)).join('');
}

/** A table with seven nodes a row. Each row's button changes it when pressed. */
function ordersPage(folder: string, rows: number): string {
  const html = `<!doctype html><title>Orders</title>
    <table border onclick="event.target.closest('tr').cells[1].textContent += '!'">
    ${repeated(rows, (row) => `<tr><td>Order ${row}<td>Open<td><button>Ship ${row}</button>`)}</table>
    <script>requestAnimationFrame(() => (document.title = 'Ready'))</script>`;
  return written(folder, 'orders.html', html);
}

export function chromium(rows: number): Program {
  return (folder) => ({
    command: ['chromium', ...CHROMIUM_FLAGS, `--user-data-dir=${folder}`, ordersPage(folder, rows)],
    title: 'Ready',
  });
}

export function firefox(rows: number): Program {
  return (folder) => {
    const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, to]) => `user_pref("${name}", ${to});\n`);
    written(folder, 'user.js', lines.join(''));
    return { command: ['firefox-esr', '--profile', folder, ordersPage(folder, rows)], title: 'Ready' };
  };
}

function office(kind: 'spreadsheet' | 'text', name: string, body: string): Program {
  const namespaces = ['office', 'table', 'text']
    .map((part) => `xmlns:${part}="urn:oasis:names:tc:opendocument:xmlns:${part}:1.0"`)
    .join(' ');
  const xml = `<?xml version="1.0" encoding="UTF-8"?>
    <office:document ${namespaces} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${kind}">
    <office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;
  return (folder) => {
    written(join(folder, 'user'), 'registrymodifications.xcu', NO_FIRST_RUN);
    const flags = ['--norestore', '--nologo', `-env:UserInstallation=file://${folder}`];
    return { command: ['soffice', ...flags, written(folder, name, xml)], title: name };
  };
}

export function orderRow(row: number): string[] {
  return [`Order ${row}`, `Customer ${row % 37}`, 'Open', 'Bern', String(row % 9), String(row * 12)];
}

export function calc(rows: number): Program {
  const cell = (text: string): string =>
    /^\d+$/.test(text)
      ? `<table:table-cell office:value-type="float" office:value="${text}"/>`
      : `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
  const body = repeated(
    rows,
    (row) => `<table:table-row>${orderRow(row).map(cell).join('')}</table:table-row>`,
  );
  return office('spreadsheet', 'orders.fods', `<table:table table:name="Orders">${body}</table:table>`);
}

export function writer(sections: number): Program {
  const section = (number: number): string =>
    `<text:h text:outline-level="1">Order ${number}</text:h>${repeated(3, (size) => `<text:p>${SENTENCE.repeat(size)}</text:p>`)}`;
  return office('text', 'report.fodt', repeated(sections, section));
}
