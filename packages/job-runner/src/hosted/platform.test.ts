import { foreignLabel } from './platform.ts';

test.each([
  ['linux x64', 'ubuntu-latest', undefined],
  ['linux x64', 'self-hosted gpu farm machine', undefined],
  ['linux x64', 'ubuntu-24.04-arm', 'ubuntu-24.04-arm'],
  ['linux x64', 'self-hosted macOS ARM64', 'macOS'],
  ['linux x64', 'depot-windows-2022-8', 'depot-windows-2022-8'],
  ['linux x64', 'big_windows2022', 'big_windows2022'],
  ['linux arm64', 'ubuntu-latest', undefined],
  ['darwin arm64', 'macos-15', undefined],
  ['darwin arm64', 'macos-15-intel', 'macos-15-intel'],
  ['win32 x64', 'ubuntu-slim', 'ubuntu-slim'],
])('on %s, the foreign one of "%s" is %s', (host, labels, expected) => {
  const [platform, arch] = host.split(' ');
  expect(foreignLabel(labels.split(' '), { platform: platform!, arch: arch! })).toBe(expected);
});
