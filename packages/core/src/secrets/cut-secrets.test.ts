import { maskCutSecrets } from './cut-secrets.ts';

test.each([
  ['Token hunter2hu…', 'Token ***…'],
  ['…r2hunter3 was refused', '…*** was refused'],
  ['…nter3 and hunter…!', '…*** and ***…!'],
  ['a hunter walked… on', 'a hunter walked… on'],
  ['hun…', 'hun…'],
])('%s becomes %s', (text, masked) => {
  expect(maskCutSecrets(text, ['other', 'hunter2hunter3'], '***')).toBe(masked);
});
