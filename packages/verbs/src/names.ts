/** The verbs, known without loading a tool. What each takes comes from the registry. */
export const VERBS = {
  open: 'start an application, or show a web address',
  tree: "list a window's controls, with an @index for each",
  find: 'list what a selector matches',
  click: 'click a control, or go through the menus',
  type: 'type into a field',
  key: 'press keys',
  select: 'choose an option, or check a box',
  wait: 'wait for an element',
  read: 'print the text of a window, document or table',
  screenshot: 'save a picture',
  windows: 'list the open windows',
  call: 'call any tool',
  save: 'write what was done as a sequence',
  watch: 'show the hidden display live in a browser',
  close: 'end the session, with its hidden display',
} as const;

export type VerbName = keyof typeof VERBS;

export const BAD_USAGE = 2;
