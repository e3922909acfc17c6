import { fillCommand } from './commands.ts';

const VALUE = 'a "b" & $(c) \\';

function filled(shell, template) {
  const at = template.indexOf('@@');
  const command = template.replace('@@', () => VALUE);
  return fillCommand(shell, command, [[at, at + VALUE.length, VALUE]]);
}

test.each([
  ['pwsh', 'Get-Item @@.txt', 'Get-Item "${env:V}.txt"', VALUE],
  ['pwsh', `echo 'it''s $a "@@"'`, 'echo "it\'s `$a `"${env:V}`""', VALUE],
  ['pwsh', `echo "<$('@@')>"`, 'echo "<$("${env:V}")>"', VALUE],
  ['pwsh', "echo @'\n$a @@\n'@", 'echo @"\n`$a ${env:V}\n"@', VALUE],
  ['cmd', 'echo Hello @@!', 'echo Hello !V!^^!', VALUE],
  ['cmd', 'import.exe @@', 'import.exe "!V!"', 'a ""b"" & $(c) \\\\'],
  ['cmd', 'import.exe "@@.txt"', 'import.exe "!V!.txt"', 'a ""b"" & $(c) \\'],
])('%s gets the value of %j from a variable', async (shell, template, expected, value) => {
  const { command, variables } = await filled(shell, template);
  expect([command.replace('TERMINATOR_VALUE_1', 'V'), variables]).toEqual([
    expected,
    { TERMINATOR_VALUE_1: value },
  ]);
});

test.each(['echo @@ | sort', 'call enter.bat @@'])(
  'cmd is not given operators to parse again in %s',
  (template) => expect(filled('cmd', template)).rejects.toThrow('would be read as part of the command'),
);
