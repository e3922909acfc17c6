import { batchOf } from './batch-file.ts';

test('a command of one line for cmd needs no file, whatever blank lines are around it', () => {
  expect(batchOf('\r\necho a\n', true)).toBeUndefined();
});

test('every line goes into the file, and what is beyond ASCII into variables', () => {
  expect(batchOf('echo %A% 5%% Zoë\r\necho !B! ë\n', true)).toEqual({
    text: '@echo off\r\nsetlocal EnableDelayedExpansion\r\necho %A% 5%% Zo%TERMINATOR_TEXT_0%\r\necho !B! %TERMINATOR_TEXT_0%\r\n',
    variables: { TERMINATOR_TEXT_0: 'ë' },
  });
  expect(() => batchOf('set Zoë=1\necho %Zoë%', false)).toThrow('%Zoë% must be ASCII');
});

test.each([
  ['a\nb', 'a ? b ?'],
  ['rem a (\na^\nb', 'rem a ( a^ b ?'],
  ['if x (\na\n) else (\nb\n)', 'if x ( a ? ) else ( b ? ) ?'],
  ['for %%i in (\n1\n) do a', 'for %%i in ( 1 ) do a ?'],
  ['a || b\nc "||"', 'a || b|| goto TERMINATOR_FAILED cmd /d /c exit 0 c "||" ?'],
  ['a\nif errorlevel 2 b', 'a if errorlevel 2 b'],
])('to stop at a failure, %j is checked at each ? of %j', (command, expected) => {
  const lines = batchOf(command, false, true)!
    .text.replace(/if errorlevel 1 goto.*\r\n.*/g, '?')
    .split('\r\n');
  expect(
    lines
      .slice(1)
      .join(' ')
      .replace(/ (:TERMINATOR_FAILED .*)?$/, ''),
  ).toBe(expected);
});
