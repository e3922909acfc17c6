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
