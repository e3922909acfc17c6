import { AutomationError } from '@terminator-kit/core';
import { parseArgsStringToArgv } from 'string-argv';

/** GitHub's own command lines for the shells that it knows by name. */
const NAMED_SHELLS = new Map([
  ['bash', 'bash --noprofile --norc -eo pipefail {0}'],
  ['sh', 'sh -e {0}'],
  ['python', 'python {0}'],
  ['pwsh', `pwsh -command ". '{0}'"`],
  ['powershell', `powershell -command ". '{0}'"`],
]);
if (process.platform === 'win32') {
  // A batch file is a program, which spawnGroup hands to cmd.
  NAMED_SHELLS.set('cmd', '{0}');
  // Unlike GitHub's servers, a desktop edition lets Windows PowerShell run no script file.
  NAMED_SHELLS.set('powershell', `powershell -ExecutionPolicy Bypass -command ". '{0}'"`);
}
const EXTENSIONS = new Map([
  ['bash', '.sh'],
  ['sh', '.sh'],
  ['python', '.py'],
  ['pwsh', '.ps1'],
  ['powershell', '.ps1'],
]);

/** A shell that is given only options before its script, and so passes our variables on to it. */
const PLAIN_SHELL = /^(?:\S*\/)?(?:ba|da|z)?sh(?: (?:--[a-z]+|[-+][abd-z]+|pipefail))* \{0\}$/;
const SCRIPT_VARIABLE = 'WORKFLOW_MCP_SCRIPT';
/** Windows allows no more in a variable. */
const MAX_VARIABLE_BYTES = 32_000;

export interface ScriptLaunch {
  path: string;
  text: string;
  argv: string[];
  variables?: Record<string, string>;
}

/** How to run `script` from a file whose path starts with `stem`. A secret one stays out of it where it can. */
export function launchScript(shell: string, script: string, stem: string, isSecret = false): ScriptLaunch {
  const line = NAMED_SHELLS.get(shell.trim().toLowerCase()) ?? shell;
  if (!line.includes('{0}')) {
    const known = [...NAMED_SHELLS.keys()].join(', ');
    throw new AutomationError(
      'InvalidFile',
      `The shell "${shell}" must be one of ${known}, or a command that holds {0}`,
    );
  }
  const words = parseArgsStringToArgv(line);
  const extension = line === NAMED_SHELLS.get('cmd') ? '.cmd' : (EXTENSIONS.get(words[0] ?? '') ?? '');
  const path = stem + extension;
  const inPowerShellQuotes = (word: string): boolean => extension === '.ps1' && word.includes("'{0}'");
  const pathFor = (word: string): string =>
    inPowerShellQuotes(word) ? path.replace(/['‘’]/g, '$&$&') : path;
  const argv = words.map((word) => word.replaceAll('{0}', () => pathFor(word)));
  if (isSecret && PLAIN_SHELL.test(line) && Buffer.byteLength(script) <= MAX_VARIABLE_BYTES) {
    // On one line, so that the script's lines keep their numbers.
    const text = `eval "unset ${SCRIPT_VARIABLE}; \${${SCRIPT_VARIABLE}?}"\n`;
    return { path, text, argv, variables: { [SCRIPT_VARIABLE]: script } };
  }
  return { path, text: scriptText(extension, script), argv };
}

function scriptText(extension: string, script: string): string {
  if (extension === '.cmd') return `@echo off\n${script}`.replace(/\r?\n/g, '\r\n');
  if (extension !== '.ps1') return script;
  // On Windows, PowerShell would otherwise read the file, and write to a pipe, in the system's code page.
  const utf8 =
    process.platform === 'win32'
      ? '\uFEFF[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); '
      : '';
  return `${utf8}$ErrorActionPreference = 'stop'\n${script}\nif ((Test-Path -LiteralPath variable:\\LASTEXITCODE)) { exit $LASTEXITCODE }`;
}
