import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Progress } from '@terminator-kit/core';
import { WebSocketServer } from 'ws';
import { OFFLINE_FLAGS } from '../browser/site.ts';
import { start, type Started, temporaryFolder } from '../support/index.ts';

export const TOOLKITS = ['gtk3', 'gtk4', 'qt', 'chromium'] as const;
export type Toolkit = (typeof TOOLKITS)[number];

export type Value = string | number | boolean;

/** What a form's own handlers were given. A key's `text` is empty unless it writes a character. */
export interface Received {
  kind: 'key' | 'press' | 'change' | 'submit' | 'crash';
  target?: string;
  text?: string;
  value?: Value;
}

const AT_START = { Quantity: 0, Volume: 0, Express: false, Colour: 'Red' };
const LIFETIME_MS = 3_600_000;
const PATIENCE_MS = 60_000;

const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

const SCRIPTS = {
  gtk3: [fixture('gtk_form.py'), '3'],
  gtk4: [fixture('gtk_form.py'), '4'],
  qt: [fixture('qt_form.py')],
  intruder: [fixture('gtk_form.py'), '3', 'hidden'],
};

/** A running fixture application. All that is known of it comes from its own reports. */
export class Form {
  /** Each control's value, as its handler last heard it. A field that is not listed is empty. */
  readonly values: Record<string, Value> = { ...AT_START };
  crashed = false;
  onReceived: () => void = () => undefined;
  readonly received: Received[] = [];
  /** Answers still owed: one for the start, and one for each `sync`. */
  #owed = 1;
  #process!: Started;
  #send!: (line: string) => void;
  #closeServer?: () => void;

  static async open(toolkit: Toolkit | 'intruder', env: Record<string, string>): Promise<Form> {
    const form = new Form();
    if (toolkit === 'chromium') await form.#startBrowser(env);
    else form.#startScript(SCRIPTS[toolkit], env);
    await form.#answered().catch(async (error) => {
      await form.close();
      throw error;
    });
    return form;
  }

  get pid(): number {
    return this.#process.child.pid!;
  }

  order(order: string, value?: Value): void {
    if (!this.crashed) this.#send(JSON.stringify({ order, value }));
  }

  /** Resolves once the form has nothing left to do, and all its reports are in. */
  async sync(): Promise<void> {
    this.#owed++;
    this.order('sync');
    await this.#answered();
  }

  /** Signals every process of the application. */
  signal(signal: NodeJS.Signals): void {
    if (!this.crashed) process.kill(-this.pid, signal);
  }

  async close(): Promise<void> {
    this.crashed = true;
    await this.#process.stop();
    this.#closeServer?.();
  }

  #answered() {
    return Progress.run({ timeoutMs: PATIENCE_MS, what: 'Waiting for the form' }, (progress) =>
      progress.poll(3, () => {
        const { child, output } = this.#process;
        if (!this.crashed && (child.exitCode ?? child.signalCode) !== null)
          throw new Error(
            `The form ended by itself (${child.exitCode ?? child.signalCode}): ${output.stderr.slice(-2000)}`,
          );
        return this.crashed || this.#owed <= 0;
      }),
    );
  }

  #hear(line: string): void {
    const report = JSON.parse(line);
    if (report.kind === 'ready' || report.kind === 'synced') return void this.#owed--;
    if (report.kind === 'change') this.values[report.target] = report.value;
    if (report.kind === 'crash') {
      // A page cannot end its browser, so that is done for it while its handler hangs.
      if (this.#closeServer) this.signal('SIGKILL');
      this.crashed = true;
    }
    this.received.push(report);
    this.onReceived();
  }

  #startScript(args: string[], env: Record<string, string>): void {
    this.#process = start('/usr/bin/python3', ['-B', ...args], { env, input: null, timeoutMs: LIFETIME_MS });
    const { stdin, stdout } = this.#process.child;
    createInterface(stdout!).on('line', (line) => this.#hear(line));
    this.#send = (line) => stdin!.write(`${line}\n`);
  }

  async #startBrowser(env: Record<string, string>): Promise<void> {
    const page = readFileSync(fixture('form.html'));
    const server = createServer((_, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(page),
    );
    new WebSocketServer({ server }).on('connection', (socket) => {
      socket.on('message', (line) => this.#hear(`${line}`)).on('error', () => socket.terminate());
      this.#send = (line) => socket.send(line);
    });
    const profile = temporaryFolder();
    mkdirSync(join(profile, 'Default'));
    // Its offer to save a password would be a disturbance that nobody planned.
    writeFileSync(
      join(profile, 'Default/Preferences'),
      JSON.stringify({ credentials_enable_service: false }),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const flags = [
      ...OFFLINE_FLAGS,
      ...(process.getuid!() === 0 ? ['--no-sandbox'] : []),
      ...(env.WAYLAND_DISPLAY ? ['--ozone-platform=wayland'] : []),
      '--no-first-run',
      '--force-renderer-accessibility',
      '--password-store=basic',
      '--window-size=600,700',
      `--user-data-dir=${profile}`,
      `--app=http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    ];
    this.#process = start('chromium', flags, { env, timeoutMs: LIFETIME_MS });
    this.#closeServer = () => server.close().closeAllConnections();
  }
}
