import type { Driver } from '@terminator-kit/accessibility';
import { hasCode, Scope } from '@terminator-kit/core';
import { setTimeout as sleep } from 'node:timers/promises';
import { soon, userDesktop } from '../native/witness.ts';
import { eventually, type Mcp, run, startMcp, succeeded } from '../support/index.ts';
import { Form, type Toolkit } from './form.ts';
import { type Evidence, isConfirmed, type Reply } from './judge.ts';
import type { Action, Cue, Disturbance, Step } from './plan.ts';

const TIMEOUT_MS = 3000;
/** `timeout_ms` bounds each wait on the application. The rest is for the sending and watching, on a busy machine. */
export const DEADLINE_MS = TIMEOUT_MS + 12_000;
/** Longer than any toolkit holds back an action that it has accepted, or a change to its tree. */
const LATE_EFFECT_MS = 350;

export type Observed = Evidence & { tookMs: number };

/** A user's desktop, and a driver through which to act as they would. */
export interface Stage {
  person: Driver;
  env: Record<string, string>;
  close?(): Promise<void>;
}

/** A display with one form on it, another application that may intrude, and two servers. */
export class Lane {
  readonly #toolkit: Toolkit;
  readonly #opened = new Scope();
  #user!: Stage;
  #servers!: Mcp[];
  #form!: Form;
  #intruder!: Form;

  constructor(toolkit: Toolkit) {
    this.#toolkit = toolkit;
  }

  async open(command?: string[], openStage: () => Promise<Stage> = userDesktop): Promise<void> {
    this.#user = await openStage();
    this.#opened.defer(() => this.#user.close?.());
    this.#opened.defer(() => this.#user.person.close());
    const { env } = this.#user;
    this.#servers = await Promise.all([0, 1].map(() => startMcp({ env, command })));
    for (const server of this.#servers) this.#opened.defer(() => server.close());
    this.#intruder = await Form.open('intruder', env);
    this.#opened.defer(() => this.#intruder.close());
    this.#opened.defer(() => this.#form?.close());
    await this.#openForm();
  }

  close(): Promise<void> {
    return this.#opened.close();
  }

  /** Gives what came of the step's action, and then of its rival's if it has one. */
  async play({ action, disturbance }: Step): Promise<Observed[]> {
    const form = this.#form;
    const actions = disturbance?.kind === 'rival' ? [action, disturbance.action] : [action];
    const before = { ...form.values };
    const during = new Scope();
    if (disturbance) await this.#disturb(disturbance, action, during);
    const calls = await Promise.all(actions.map((each, index) => this.#call(this.#servers[index], each)));
    await during.close();
    if (!calls.every(({ reply }) => isConfirmed(reply))) await sleep(LATE_EFFECT_MS);
    await this.#catchUp();
    const received = [form, this.#intruder].flatMap((each) => each.received.splice(0));
    const observed = actions.map((each, index) => ({
      action: each,
      ...calls[index],
      // Each of two rivals answers for all but what reached the other's target.
      received: received.filter(({ target }) => actions.length === 1 || target !== actions[1 - index].target),
      before: before[each.target] ?? '',
      after: form.values[each.target] ?? '',
    }));
    if (form.crashed) await form.close().then(() => this.#openForm());
    else if (disturbance || action.target === 'Ask') await this.#calm();
    return observed;
  }

  async #openForm(): Promise<void> {
    this.#form = await Form.open(this.#toolkit, this.#user.env);
    const ready = { pid: this.#form.pid, selector: 'role:Button && name:"Ask"' };
    await eventually(async () => (await this.#servers[0].attempt('validate_element', ready)).json?.exists);
    await this.#calm();
  }

  async #call(server: Mcp, { tool, args }: Action): Promise<{ reply?: Reply; tookMs: number }> {
    const started = performance.now();
    const request = { name: tool, arguments: { pid: this.#form.pid, timeout_ms: TIMEOUT_MS, ...args } };
    const result = await server.client
      .callTool(request, undefined, { timeout: DEADLINE_MS })
      .catch((error) => {
        if (!/timed out/.test(error.message)) throw error;
      });
    const tookMs = Math.round(performance.now() - started);
    if (!result) return { tookMs };
    const [{ text }] = result.content;
    return { reply: { isError: result.isError === true, text, json: JSON.parse(text) }, tookMs };
  }

  async #disturb(disturbance: Disturbance, { target }: Action, during: Scope): Promise<void> {
    const form = this.#form;
    const later = (ms: number, work: () => void) => {
      const timer = setTimeout(work, ms);
      during.defer(() => clearTimeout(timer));
    };
    const on = (cue: Cue, work: () => void) => {
      if ('afterMs' in cue) return later(cue.afterMs, work);
      let left = cue.afterInputs;
      form.onReceived = () => --left === 0 && work();
      during.defer(() => void (left = 0));
    };
    switch (disturbance.kind) {
      case 'dialog':
        return on(disturbance.cue, () => form.order('dialog', disturbance.modal));
      case 'intruder':
        return on(disturbance.cue, () => this.#intruder.order('dialog', false));
      case 'focus':
      case 'disable':
        return on(disturbance.cue, () => form.order(disturbance.kind, target));
      case 'freeze':
        during.defer(() => form.signal('SIGCONT'));
        return on(disturbance.cue, () => {
          form.signal('SIGSTOP');
          if (disturbance.ms) later(disturbance.ms, () => form.signal('SIGCONT'));
        });
      case 'held':
        return this.#hold(disturbance.key, during);
      case 'rival':
        return;
      default:
        form.order(disturbance.kind, 'ms' in disturbance ? disturbance.ms : disturbance.afterInputs);
        await form.sync();
        // A clock is already running only once a tick of it can have been seen.
        if (disturbance.kind === 'clock') await this.#awaitTree();
    }
  }

  async #hold(key: string, during: Scope): Promise<void> {
    const isLock = key === 'Caps_Lock';
    if (this.#user.person.wayland) {
      // There, no program can set aside a key that a person holds.
      if (!isLock) return;
      during.defer(() => this.#tap('CapsLock'));
      return this.#tap('CapsLock');
    }
    await this.#person(isLock ? 'key' : 'keydown', key);
    // Ctrl keeps the release of Alt from opening a menu.
    during.defer(() => (isLock ? this.#person('key', key) : this.#person('key', 'Control_R', 'keyup', key)));
  }

  #tap(key: 'CapsLock' | 'Escape'): Promise<void> {
    return soon((progress) => this.#user.person.input.sendKeys([{ key, modifiers: [] }], progress));
  }

  async #person(...words: string[]): Promise<void> {
    await succeeded(run('xdotool', words, { env: this.#user.env }));
  }

  /** A browser publishes its page's tree some time after the page has changed. */
  async #awaitTree(): Promise<void> {
    if (this.#toolkit === 'chromium') await sleep(LATE_EFFECT_MS);
  }

  async #catchUp(): Promise<void> {
    const { windows } = this.#user.person;
    for (const { handle } of windows.list().filter(({ popup }) => !popup))
      await soon((progress) => windows.drain(handle, progress));
    await Promise.all([this.#form.sync(), this.#intruder.sync()]);
  }

  /** Ends every disturbance, as a person would before going on. */
  async #calm(): Promise<void> {
    const { windows } = this.#user.person;
    for (const form of [this.#form, this.#intruder]) form.order('calm');
    await this.#catchUp();
    if (windows.list().some(({ popup }) => popup)) {
      await (this.#user.person.wayland ? this.#tap('Escape') : this.#person('key', 'Escape'));
      await this.#catchUp();
      this.#form.received.length = 0;
    }
    const { handle } = await eventually(() => {
      const open = windows.list().filter(({ popup }) => !popup);
      return open.length === 1 && open[0];
    });
    await soon((progress) => windows.command(handle, 'activate', progress)).catch((error) => {
      if (!hasCode(error, 'NoEffect')) throw error;
    });
    await this.#awaitTree();
    await this.#catchUp();
  }
}
