import { AutomationError, type Progress } from '@terminator-kit/core';

export interface Page {
  id: string;
  url: string;
  title: string;
}

export interface Dialog {
  type: string;
  message: string;
}

/** What came of a script's source. */
export type Called = { json: string } | { unparsed: string } | { thrown: string };

/** One tab, over either protocol. None of its calls ends while the page is stuck, so callers race them. */
export interface Tab {
  info: Page;
  /** The value of one of our own expressions. */
  evaluate<T>(expression: string): Promise<T>;
  /** Evaluates `source`, and calls `runner` on it with one argument. The runner gives JSON. */
  call(source: string, runner: string, argument: string, progress: Progress): Promise<Called>;
  /** Resolves once the page runs scripts, and reports its dialogs from then on. */
  wake(): Promise<void>;
  onDialog(listener: (dialog: Dialog) => void): void;
  dismissDialog(): Promise<void>;
  /** Brings the tab to the front, and resolves once the server has answered. */
  navigate(url: string): Promise<{ error?: string; download?: boolean }>;
  stopLoading(): Promise<void>;
  /** Ends the script that is running, where the protocol can. */
  interrupt?(): Promise<void>;
  /** As a factor. */
  zoom(): Promise<number>;
}

/** A connection to a browser. */
export interface Link {
  pid(): Promise<number>;
  pages(progress: Progress): Promise<Page[]>;
  /** Tells a tab from the others, over later connections too. */
  keyOf(tab: Tab): Promise<string>;
  attach(page: Page): Promise<Tab>;
  newTab(): Promise<Tab>;
  closeTab(id: string): Promise<void>;
  quit(): Promise<void>;
  disconnect(): Promise<void>;
}

export function unreachable(message: string, errorType = 'extension_unavailable'): AutomationError {
  return new AutomationError('WindowNotFound', message, {
    hint:
      'Open the page with navigate_browser. To use a browser of your own, start it with ' +
      '--remote-debugging-port=9222 --user-data-dir=FOLDER --force-renderer-accessibility and ' +
      'ACCESSIBILITY_ENABLED=1, and set TERMINATOR_BROWSER_URL=http://127.0.0.1:9222 ' +
      '(for Firefox, ws://127.0.0.1:9222/session).',
    data: { error_type: errorType },
  });
}

export function cannotRead(reason: string): AutomationError {
  return new AutomationError('PlatformError', `Cannot read the page: ${reason}`);
}
