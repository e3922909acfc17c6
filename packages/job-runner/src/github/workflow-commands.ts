import type { Secrets } from '@terminator-kit/core';
import type { Annotation } from '../report/events.ts';
import type { Exports } from './step-files.ts';

const COMMAND = /^\s*::([^\s:]+)(?: (.*?))?::(.*)$/s;
const OLD_COMMAND = /##\[([\w-]+)(?: ([^\]]*))?\](.*)$/s;
const ESCAPES: Record<string, string> = { '0D': '\r', '0A': '\n', '25': '%', '3A': ':', '2C': ',' };

export interface CommandTarget {
  exports: Exports;
  masker: Secrets;
  debug: boolean;
  /** Whether the step has `ACTIONS_ALLOW_UNSECURE_COMMANDS`. */
  allowsUnsecure: boolean;
  annotate(annotation: Omit<Annotation, 'job'>): void;
}

/** Acts on the `::name key=value::text` lines of one step's output. */
export class WorkflowCommands {
  /** Set when a command was refused, which fails the step as it does on GitHub. */
  fault: string | undefined;
  readonly #target: CommandTarget;
  #resumeToken: string | undefined;

  constructor(target: CommandTarget) {
    this.#target = target;
  }

  /** Gives what to show in the line's place. */
  interpret(line: string): string {
    const bare = line.replace(/\r?\n$/, '');
    const modern = COMMAND.exec(bare);
    const [, word, list = '', text = ''] = modern ?? OLD_COMMAND.exec(bare) ?? [];
    if (word === undefined) return line;
    if (this.#resumeToken !== undefined) {
      if (word.toLowerCase() !== this.#resumeToken.toLowerCase()) return line;
      this.#resumeToken = undefined;
      return '';
    }
    const properties = new Map<string, string>();
    for (const pair of list.trim().split(modern ? ',' : ';')) {
      const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
      if (key) properties.set(key.trim().toLowerCase(), unescape(value, /%(0D|0A|25|3A|2C)/g));
    }
    return this.#act(word.toLowerCase(), properties, unescape(text, /%(0D|0A|25)/g)) ?? line;
  }

  #act(command: string, properties: Map<string, string>, text: string): string | undefined {
    const { exports, masker, debug, allowsUnsecure } = this.#target;
    const name = properties.get('name');
    if ((command === 'set-env' || command === 'add-path') && !allowsUnsecure) {
      const file = command === 'set-env' ? 'GITHUB_ENV' : 'GITHUB_PATH';
      return this.#refuse(
        `::${command} is disabled. Write to $${file}, or set ACTIONS_ALLOW_UNSECURE_COMMANDS to true`,
      );
    }
    switch (command) {
      case 'set-output':
      case 'save-state':
      case 'set-env':
        if (!name) return this.#refuse(`::${command} needs a name`);
        exports[command === 'set-env' ? 'env' : command === 'set-output' ? 'outputs' : 'state'][name] = text;
        return '';
      case 'add-path':
        exports.paths.push(text);
        return '';
      case 'add-mask':
        masker.add(text);
        return '';
      case 'stop-commands':
        if (text === '' || text.toLowerCase() === 'pause-logging')
          return this.#refuse('::stop-commands needs a token of its own');
        this.#resumeToken = text;
        return '';
      case 'error':
      case 'warning':
      case 'notice': {
        const [title, file, line] = ['title', 'file', 'line'].map((key) => properties.get(key));
        this.#target.annotate({ level: command, message: text, title, file, line });
        return `${command}: ${text}\n`;
      }
      case 'debug':
        return debug ? `debug: ${text}\n` : '';
      case 'group':
        return `▾ ${text}\n`;
      case 'endgroup':
      case 'echo':
      case 'add-matcher':
      case 'remove-matcher':
        return '';
      default:
        return undefined;
    }
  }

  #refuse(fault: string): string {
    this.fault ??= fault;
    return `error: ${fault}\n`;
  }
}

function unescape(text: string, pattern: RegExp): string {
  return text.replace(pattern, (escape, code: string) => ESCAPES[code] ?? escape);
}
