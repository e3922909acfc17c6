import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quietHome } from '../desktop/testing/applications.ts';
import { eventually, type Home, type Mcp, startMcp } from '../support/index.ts';

const NAMESPACES = ['office', 'table', 'text']
  .map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(' ');

const running: Mcp[] = [];
afterEach(() => Promise.all(running.splice(0).map((mcp) => mcp.close())));

export function flatDocument(kind: 'spreadsheet' | 'text', body = ''): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
    <office:document ${NAMESPACES} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${kind}">
    <office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;
}

/** Writes a flat OpenDocument file with this body. */
export function officeFile(file: string, body = ''): string {
  writeFileSync(file, flatDocument(file.endsWith('.fodt') ? 'text' : 'spreadsheet', body));
  return file;
}

/** Only LibreOffice writes the settings. */
export const wasSaved = (file: string) => readFileSync(file, 'utf8').includes('<office:settings>');

export async function serverIn(home: Home): Promise<Mcp> {
  running.push(await startMcp({ env: home.env }));
  return running.at(-1);
}

/** Opens a file with this body, on a display and a profile of its own. */
export async function openOffice(kind: 'spreadsheet' | 'text', body = '') {
  const home = quietHome();
  return workOn(
    await serverIn(home),
    officeFile(join(home.path, kind === 'text' ? 'letter.fodt' : 'stock.fods'), body),
  );
}

/** Calls and replies are counted. */
export async function workOn(mcp: Mcp, file: string) {
  const spent = { calls: 0, bytes: 0 };
  const expecting = (failure: boolean) => async (tool: string, args: object) => {
    const { isError, json, text } = await mcp.attempt(tool, { ...args });
    spent.calls++;
    spent.bytes += Buffer.byteLength(text);
    if (isError !== failure) throw new Error(`${tool} ${JSON.stringify(args).slice(0, 200)} gave ${text}`);
    return json;
  };
  await expecting(false)('open_application', {
    app_name: 'soffice',
    arguments: ['--norestore', '--nologo', file],
  });
  const inOffice =
    (failure: boolean) =>
    (tool: string, args: object = {}) =>
      expecting(failure)(tool, { process: 'soffice', timeout_ms: failure ? 3000 : 30_000, ...args });
  const call = inOffice(false);
  return {
    spent,
    call,
    refused: inOffice(true),
    /** Saves, and gives the file's XML. */
    async save(): Promise<string> {
      await call('press_key', { key: '{Ctrl}s' });
      const saved = () => readFileSync(file, 'utf8');
      await eventually(() => wasSaved(file) && saved().trimEnd().endsWith('</office:document>'));
      return saved();
    },
  };
}

function attribute(tag: string, name: string): string | undefined {
  return new RegExp(`${name}="([^"]*)"`).exec(tag)?.[1];
}

export function isBold(xml: string, style: string | undefined): boolean {
  const [definition = ''] =
    new RegExp(`<style:style style:name="${style}".*?</style:style>`, 's').exec(xml) ?? [];
  return definition.includes('fo:font-weight="bold"');
}

const ENTITIES = { quot: '"', apos: "'", lt: '<', gt: '>', amp: '&' };

export function paragraphsIn(xml: string): string[] {
  return [...xml.matchAll(/<text:p\b[^>]*?(?:\/>|>(.*?)<\/text:p>)/gs)].map(([, inner = '']) =>
    inner
      .replaceAll('<text:tab/>', '\t')
      .replaceAll('<text:s/>', ' ')
      .replace(/<[^>]*>/g, '')
      .replace(/&(\w+);/g, (_, name) => ENTITIES[name]),
  );
}

/** The first rows and columns of a saved sheet. */
export function cellsOf(xml: string, rows: number, columns: number) {
  const repeated = <T>(tag: string, axis: string, most: number, item: T): T[] =>
    Array(Math.min(most, Number(attribute(tag, `number-${axis}-repeated`) ?? 1))).fill(item);
  const cellsOfRow = (row: string) =>
    [...row.matchAll(/<table:(?:covered-)?table-cell\b([^>]*?)(?:\/>|>(.*?)<\/table:table-cell>)/gs)]
      .flatMap(([, tag, inner = '']) =>
        repeated(tag, 'columns', columns, {
          text: paragraphsIn(inner).join('\n'),
          type: attribute(tag, 'office:value-type'),
          formula: attribute(tag, 'table:formula'),
          style: attribute(tag, 'table:style-name'),
        }),
      )
      .slice(0, columns);
  return [...xml.matchAll(/<table:table-row\b([^>]*)>(.*?)<\/table:table-row>/gs)]
    .flatMap(([, tag, row]) => repeated(tag, 'rows', rows, cellsOfRow(row)))
    .slice(0, rows);
}
