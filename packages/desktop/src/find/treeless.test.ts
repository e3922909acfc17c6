import { drawnNode, isBlank } from './treeless.ts';

const node = (role, name, ...children) => ({
  ...drawnNode({ pid: 1 }, undefined, role, name, { x: 0, y: 0, width: 9, height: 9 }),
  children,
});

test("a window that has only the system's title bar shows no tree", () => {
  const bar = node('TitleBar', '', node('Button', 'Close'));
  expect(isBlank(node('Window', 'Game', bar, node('Pane', '')))).toBe(true);
  expect(isBlank(node('Window', 'Form', bar, node('Button', 'OK')))).toBe(false);
});
