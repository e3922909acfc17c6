import { parse } from 'csv-parse/sync';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { run, succeeded, temporaryFolder, temporaryHome } from '../support/index.ts';

const NAMESPACES = Object.entries({
  office: 'office',
  table: 'table',
  text: 'text',
  style: 'style',
  number: 'datastyle',
})
  .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(' ');

const part = (name) => `<number:${name} number:style="long"/>`;
const STYLES = `
  <number:date-style style:name="dateFormat">${['day', 'month', 'year'].map(part).join('<number:text>.</number:text>')}</number:date-style>
  <number:number-style style:name="paddedFormat"><number:number number:decimal-places="0" number:min-integer-digits="5"/></number:number-style>
  <number:number-style style:name="moneyFormat"><number:text>$</number:text>
    <number:number number:decimal-places="2" number:min-decimal-places="2" number:min-integer-digits="1" number:grouping="true"/></number:number-style>
  ${['date', 'padded', 'money'].map((name) => `<style:style style:name="${name}" style:family="table-cell" style:data-style-name="${name}Format"/>`).join('')}`;

/** Text, `{ date }` (shown as 31.12.2024), `{ padded }` (00042), `{ money }` ($1,234.50) or `{ formula }`. */
function cellOf(cell) {
  if (typeof cell === 'string') {
    const lines = cell.replaceAll('&', '&amp;').replaceAll('<', '&lt;').split('\n');
    return `<table:table-cell office:value-type="string">${lines.map((line) => `<text:p>${line}</text:p>`).join('')}</table:table-cell>`;
  }
  const [[kind, value]] = Object.entries(cell);
  if (kind === 'formula') return `<table:table-cell table:formula="${value}"/>`;
  const typed = kind === 'date' ? `"date" office:date-value="${value}"` : `"float" office:value="${value}"`;
  return `<table:table-cell table:style-name="${kind}" office:value-type=${typed}/>`;
}

async function convert(file: string, format: string, ...flags: string[]): Promise<string> {
  const folder = temporaryFolder();
  const args = ['--headless', ...flags, '--convert-to', format, '--outdir', folder, file];
  await succeeded(run('soffice', args, { env: temporaryHome().env }));
  return join(folder, basename(file).replace(/\w+$/, format.split(':')[0]));
}

/** Has LibreOffice save the rows as a workbook, and gives its path. */
export function savedWorkbook(rows, { hidden = [], from1904 = false } = {}): Promise<string> {
  const source = join(temporaryFolder(), 'rows.fods');
  const rowOf = (cells, index) =>
    `<table:table-row${hidden.includes(index + 1) ? ' table:visibility="filter"' : ''}>${cells.map(cellOf).join('')}</table:table-row>`;
  const epoch =
    '<table:calculation-settings><table:null-date table:date-value="1904-01-01"/></table:calculation-settings>';
  writeFileSync(
    source,
    `<?xml version="1.0" encoding="UTF-8"?>
    <office:document ${NAMESPACES} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
    <office:automatic-styles>${STYLES}</office:automatic-styles><office:body><office:spreadsheet>${from1904 ? epoch : ''}
    <table:table table:name="Invoices">${rows.map(rowOf).join('')}</table:table></office:spreadsheet></office:body></office:document>`,
  );
  return convert(source, 'xlsx');
}

/** The cells that LibreOffice shows when it opens a workbook or a CSV file. */
export async function shownCells(file: string): Promise<string[][]> {
  const flags = file.endsWith('.csv') ? ['--infilter=CSV:44,34,76'] : [];
  return parse(readFileSync(await convert(file, 'csv:Text - txt - csv (StarCalc):44,34,76', ...flags)));
}
