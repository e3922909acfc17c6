/** A reader that stops early ends the writer before it with SIGPIPE, though nothing is wrong. */
const READS_IN_PART = /\|\s*(?:head\b|[ef]?grep\s[^|\n]*?(?<=\s)-(?:\w*[qm]|-quiet|-max-count))/;
const CONTINUES = /(?:\\|(?<!\|)\|)\s*$/;
/** A pipeline that is a condition, or stands to the left of `&&` or `||`. */
const HANDLED = /(?:^|[\s;&|({])(?:if|elif|while|until|!)\s[^;]*\||(?<!\|)\|(?!\|)[^;]*(?:&&|\|\|)/;
const KILLED_BY_SIGPIPE = 141;

/**
 * Commands that make bash drop `pipefail` on the lines of a script that pipe into such a reader, and judge the
 * writers there afterwards. They are one line with no end, so that the script's own lines keep their numbers.
 * A script that switches the option off itself gets none.
 */
export function excusingEarlyReaders(script: string): string {
  if (/\+o\s+pipefail/.test(script)) return '';
  const cases: string[] = [];
  let command: string[] = [];
  script.split(/\r?\n/).forEach((line, at) => {
    command.push(line.replace(/^\s*#.*|\\$/, ''));
    if (CONTINUES.test(line)) return;
    const [text, lines] = [command.join(' '), command.map((_, back) => at + 1 - back).join('|')];
    if (READS_IN_PART.test(text))
      cases.push(`${lines}) set +o pipefail; _now=${HANDLED.test(text) ? '' : at + 1};;`);
    command = [];
  });
  if (cases.length === 0) return '';
  // The DEBUG trap runs before each command, those of a pipeline and of the other two traps included. So it may
  // be shown the statuses of an earlier line again. Its last argument leaves $_ as it was.
  const prelude = `_judged= _before= _depth=;
    _pipefail() {
      local IFS=' ' _line=$1 _now= _each;
      set -- "\${@:2:$#-2}";
      [ "$_depth" = "$BASH_SUBSHELL" ] || {
        _depth=$BASH_SUBSHELL _judged=;
        trap '\${_failed:+exit} $_failed' EXIT;
      };
      case $_line in ${cases.join(' ')} *) set -o pipefail;; esac;
      _failed=;
      if [[ $_judged && $* == *' 0' && "$_now $*" != "$_judged $_before" ]]; then
        for _each; do [[ $_each == 0 || $_each == ${KILLED_BY_SIGPIPE} ]] || _failed=$_each; done;
      fi;
      _judged=$_now _before=$*;
      [[ -z $_failed || $- != *e* ]] || exit "$_failed";
    };
    set -T;
    trap : RETURN;
    trap '{ _pipefail "$LINENO" "\${PIPESTATUS[@]}" "$_"; } 2>/dev/null' DEBUG; `;
  return prelude.replace(/\n */g, ' ');
}
