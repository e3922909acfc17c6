import type { Component, OverlayHandle, OverlayOptions, TUI } from '@earendil-works/pi-tui';

// The part of Pi's extension API in use here. Pi's own types come only with the whole agent.

export interface Theme {
  fg(colour: 'accent' | 'success' | 'error' | 'warning' | 'muted' | 'dim', text: string): string;
}

export interface PiUi {
  notify(message: string, level?: 'info' | 'warning' | 'error'): void;
  select(title: string, options: string[], dialog?: { signal?: AbortSignal }): Promise<string | undefined>;
  onTerminalInput(handler: (data: string) => { consume?: boolean } | undefined): () => void;
  setWidget(
    key: string,
    content: ((tui: TUI, theme: Theme) => Component) | undefined,
    options?: { placement: 'aboveEditor' | 'belowEditor' },
  ): void;
  custom<T>(
    factory: (tui: TUI, theme: Theme, keys: unknown, done: (result: T) => void) => Component,
    options: { overlay: true; overlayOptions: OverlayOptions; onHandle?: (handle: OverlayHandle) => void },
  ): Promise<T>;
}

export interface PiContext {
  ui: PiUi;
  mode: 'tui' | 'rpc' | 'json' | 'print';
  cwd: string;
  sessionManager: { getSessionId(): string; getEntries(): { type: string; details?: unknown }[] };
  isIdle(): boolean;
}

export interface PiMessage {
  customType: string;
  content: string;
  display: boolean;
  details?: unknown;
}

export interface Pi {
  on(
    event: 'session_start' | 'session_shutdown' | 'agent_settled',
    handler: (event: { aborted?: boolean }, context: PiContext) => Promise<void> | void,
  ): void;
  registerTool(tool: {
    name: string;
    label: string;
    description: string;
    parameters: object;
    execute(
      id: string,
      args: Record<string, unknown>,
      signal: AbortSignal | undefined,
    ): Promise<{ content: { type: 'text'; text: string }[]; details: object }>;
  }): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: PiContext): Promise<void> },
  ): void;
  registerShortcut(
    key: string,
    shortcut: { description: string; handler(context: PiContext): Promise<void> | void },
  ): void;
  registerMessageRenderer(
    customType: string,
    renderer: (message: PiMessage, options: unknown, theme: Theme) => Component,
  ): void;
  sendMessage(message: PiMessage, options: { triggerTurn: boolean; deliverAs: 'steer' }): void;
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
}
