import { AutomationError, type DataPiece, type DataSpan, replaceData } from '@terminator-kit/core';
import type { ShellName } from '../shell.ts';
import { rewriteCmd } from './cmd.ts';
import { fillJavaScript } from './javascript.ts';
import { type FilledCommand, HOLE, Rewriter } from './outline.ts';
import { rewritePosix } from './posix.ts';
import { rewritePowerShell } from './powershell.ts';
import { markPython, PYTHON_FILL } from './python.ts';

const REWRITERS = {
  bash: rewritePosix,
  sh: rewritePosix,
  powershell: rewritePowerShell,
  pwsh: rewritePowerShell,
  cmd: rewriteCmd,
};

const RUN_PYTHON = `import ast, json, os, re
${PYTHON_FILL}
exec(compile(parse_with(*json.loads(os.environ.pop('TERMINATOR_SCRIPT')), '<string>'), '<string>', 'exec'))`;

/** The command that makes each piece of data one word, or part of the word that it stands in. */
export async function fillCommand(
  shell: ShellName,
  command: string,
  data: readonly DataSpan[],
): Promise<FilledCommand> {
  if (data.length === 0) return { command, variables: {} };
  if (shell === 'node') return { command: await fillJavaScript(command, data), variables: {} };
  if (shell === 'python') {
    const { code, values } = markPython(command, data);
    return { command: RUN_PYTHON, variables: { TERMINATOR_SCRIPT: JSON.stringify([values, code]) } };
  }
  if (command.includes(HOLE))
    throw new AutomationError('InvalidArgument', 'The command or a value in it holds a NUL character');
  const pieces: DataPiece[] = [];
  const outline = replaceData(command, data, (piece) => {
    pieces.push(piece);
    return HOLE;
  });
  const text = new Rewriter(outline, pieces);
  REWRITERS[shell](text);
  return { command: text.command, variables: text.variables, flags: shell === 'cmd' ? ['/v:on'] : [] };
}
