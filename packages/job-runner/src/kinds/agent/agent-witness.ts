import { type AgentEvent, describeAgentEvent } from '@terminator-kit/agents';
import { printable, shorten } from '@terminator-kit/core';
import { addUsage, NO_USAGE } from '@terminator-kit/run-registry';
import { sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { ActiveStep } from '../../steps/step-types.ts';
import { type AgentWork, describeAgentWork, logAgentEvent } from './agent-log.ts';

const MAX_DETAIL_LENGTH = 300;
const MAX_TEXT_LENGTH = 20_000;
const NAMED_DENIALS = 5;

/** Hands what a step's agent does to all who follow the run: its log, its record, the tree and the summary. */
export class AgentWitness {
  readonly #active: ActiveStep;
  readonly #work: AgentWork;
  readonly #denied = new Set<string>();
  #latestCall: string | undefined;

  constructor(active: ActiveStep, agent: string) {
    const { list, label, place } = active;
    const { frame, session } = list.attempt;
    this.#active = active;
    const names = session.launch.masker.maskFields({ job: frame.label, step: label });
    this.#work = { ...names, index: place.index, agent, toolCalls: 0, denials: 0 };
  }

  /** Of this attempt at the step. */
  get usage(): AgentWork['usage'] {
    return this.#work.usage;
  }

  see(given: AgentEvent): void {
    const { run, reporter, cursor } = this.#active.list.attempt.session;
    const work = this.#work;
    const { job, step, index, agent } = work;
    const event = this.#presentable(given);
    const text = describeAgentEvent(event);
    if (text) this.#active.output.print(`${text}\n`);
    if (event.type === 'tool') work.toolCalls++;
    if (event.type === 'tool' || event.type === 'retry') this.#latestCall = text;
    if (event.type === 'denial') {
      work.denials++;
      this.#denied.add(event.detail || event.name);
    }
    if (event.type === 'usage') {
      work.usage = addUsage(work.usage ?? NO_USAGE, event.usage);
      run.keep(() => run.update({ usage: addUsage(run.record.usage ?? NO_USAGE, event.usage) }));
    } else if (text === this.#latestCall) cursor.noteActivity(text);
    run.keep(() => logAgentEvent(run.directory, { job, step, index, agent, ...event }));
    const status = [describeAgentWork(work), this.#latestCall].filter(Boolean).join(' ');
    reporter.emit({ type: 'agent', job, step, index, agent, event, status });
  }

  /** `canAllow` says whether the step's `allow` would have helped. */
  close(canAllow: boolean): void {
    const { session, frame } = this.#active.list.attempt;
    const { agent, toolCalls, usage } = this.#work;
    if (toolCalls > 0 || usage) this.#active.output.print(`${describeAgentWork(this.#work)}\n`);
    if (this.#denied.size === 0) return;
    const named = [...this.#denied].slice(0, NAMED_DENIALS).map((call) => `"${shorten(call, 80)}"`);
    const more = this.#denied.size > NAMED_DENIALS ? ` and ${this.#denied.size - NAMED_DENIALS} more` : '';
    const advice = canAllow ? ` The step's "allow" permits a command.` : '';
    const message = `${agent} was denied ${named.join(', ')}${more}.${advice}`;
    session.reporter.annotate({ level: 'warning', job: frame.label, message });
  }

  /** Masked, and only then reshaped and cut. */
  #presentable(event: AgentEvent): AgentEvent {
    const { session, frame } = this.#active.list.attempt;
    const { masker } = session.launch;
    const clean = (text: string): string => printable(stripVTControlCharacters(masker.maskText(text)));
    const line = (text: string): string =>
      shorten(
        clean(text)
          .replaceAll(frame.setting.checkout.path + sep, '')
          .replace(/\s+/g, ' ')
          .trim(),
        MAX_DETAIL_LENGTH,
      );
    switch (event.type) {
      case 'text':
        return { ...event, text: shorten(clean(event.text), MAX_TEXT_LENGTH) };
      case 'tool':
      case 'denial':
        return { ...event, name: line(event.name ?? ''), detail: line(event.detail ?? '') };
      case 'retry':
        return { ...event, reason: line(event.reason ?? '') };
      case 'result':
        return { ...event, error: event.error && shorten(clean(event.error), MAX_TEXT_LENGTH) };
      default:
        return event;
    }
  }
}
