import { wordCommit } from './message.ts';

test.each([
  ['Add retries.', 'Add retries'],
  ['## Summary of changes\r\n\r\n- **Upload** retries twice\r\n- Tests', 'Upload retries twice\n\n- Tests'],
  ['# fix: stop the leak\nIt closed nothing.', 'fix: stop the leak\n\nIt closed nothing.'],
  [`Add retries. ${'More. '.repeat(20).trim()}`, `Add retries\n\nAdd retries. ${'More. '.repeat(20).trim()}`],
  ['word '.repeat(20).trim(), `${'word '.repeat(14).trim()}\n\n${'word '.repeat(20).trim()}`],
  ['# Summary\n---\n', undefined],
])('%j words a commit', (text, message) => {
  expect(wordCommit(text)).toBe(message);
});
