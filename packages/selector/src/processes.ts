import { fold, type Owner } from '@terminator-kit/accessibility';

/** Files name a browser as Windows does, while Linux mostly has Chromium and macOS uses the full names. */
const STAND_INS = new Map([
  ['chrome', /^(chromium|google chrome)/],
  ['msedge', /^microsoft edge/],
]);

/** The windows whose executable or application has that name; failing that, where one name starts the other. */
export function filterByProcess<T extends { owner: Owner }>(name: string, windows: readonly T[]): T[] {
  const wanted = plainName(name);
  const where = (test: (known: string) => boolean): T[] =>
    windows.filter(({ owner }) => [owner.processName, owner.applicationName].map(plainName).some(test));
  const exact = where((known) => known === wanted);
  if (exact.length > 0 || wanted === '') return exact;
  const standIns = where((known) => STAND_INS.get(wanted)?.test(known) === true);
  if (standIns.length > 0) return standIns;
  return where((known) => known !== '' && (known.startsWith(wanted) || wanted.startsWith(known)));
}

function plainName(name: string): string {
  return fold(name.trim()).replace(/\.exe$/, '');
}
