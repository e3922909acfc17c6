const FAILED = 'TERMINATOR_FAILED';
/** `if errorlevel N` holds from N upwards, and a crash gives a negative status. */
const CHECK = [`if errorlevel 1 goto ${FAILED}`, `if not errorlevel 0 goto ${FAILED}`];
/** Most built-in commands, such as `echo`, leave the last program's status standing. */
const FORGIVE = 'cmd /d /c exit 0';
/** Other parentheses hold a list for `for`, or feed a pipe or a file. */
const OPENS_COMMANDS = /(?:^@?if\s.*|\bdo|\belse)\s*\($/i;

/** A batch file's lines with a check after each command, since cmd has no such option. */
export function checkingEachLine(lines: string[]): string[] {
  if (lines.some((line) => /errorlevel/i.test(line))) return lines;
  const open: boolean[] = [];
  let command = '';
  const checked = lines.flatMap((line) => {
    const bare = line.replace(/\^.|"[^"]*"?/g, '_').trim();
    if (/^(?:@?rem\b|:|$)/i.test(bare) && command === '') return line;
    command += bare;
    if (bare.endsWith('^')) return line;
    const whole = command;
    command = '';
    if (whole.startsWith(')')) open.pop();
    if (/(?:^|\s)\($/.test(whole)) open.push(OPENS_COMMANDS.test(whole));
    if (whole.endsWith('(') || open.includes(false)) return line;
    // Of `a || b`, only the line itself can tell whether b worked.
    if (whole.includes('||')) return [`${line.trimEnd()}|| goto ${FAILED}`, FORGIVE];
    return [line, ...CHECK];
  });
  return [...checked, `:${FAILED}`, 'exit /b %errorlevel%'];
}
