/** A reader that stops early makes the writer before it fail, though nothing is wrong. */
const READS_IN_PART = /\|\s*(?:head\b|[ef]?grep\s[^|\n]*?(?<=\s)-(?:\w*[qm]|-quiet|-max-count))/;
const CONTINUES = /(?:\\|(?<!\|)\|)\s*$/;

/**
 * Commands that make bash drop `pipefail` on just those lines of a script that pipe into such a reader.
 * They are one line with no end, so that the script's own lines keep their numbers. A script that sets the option itself gets none.
 */
export function excusingEarlyReaders(script: string): string {
  if (/\+o\s+pipefail/.test(script)) return '';
  const excused: number[] = [];
  let command: string[] = [];
  script.split(/\r?\n/).forEach((line, at) => {
    command.push(line.replace(/^\s*#.*|\\$/, ''));
    if (CONTINUES.test(line)) return;
    if (READS_IN_PART.test(command.join(' '))) excused.push(...command.map((_, back) => at + 1 - back));
    command = [];
  });
  if (excused.length === 0) return '';
  const choose = `case $1 in ${excused.join('|')}) set +o pipefail;; *) set -o pipefail;; esac`;
  // Its last argument leaves $_ as it was.
  return `_pipefail() { ${choose}; }; set -T; trap '{ _pipefail "$LINENO" "$_"; } 2>/dev/null' DEBUG; `;
}
