import {
  type ArgumentTraits,
  AutomationError,
  type Fields,
  isRecord,
  patternForAny,
  type ToolArguments,
  traitsOf,
} from '@terminator-kit/core';
import { quoteName } from '@terminator-kit/selector';
import { DATA_MARK, markedValue } from './data-marks.ts';
import type { Action } from './recording.ts';

/** Where in an argument a variable may stand. */
type Place = ArgumentTraits['variables'];

const SHORTEST_PART = 4;

const SECRET = /<secret ([^<> ]+)[^<>]*>/g;
const LIKE_A_PLACEHOLDER = /\{\{[^{}]*\}\}/;
const NAME = /(?<=name:|text:|ocr:)(?:"(?:[^"\\]|\\.)*"|[^"&|>()]+?(?=\s*(?:$|[&|>)])))/gi;
const SHOWN = /(?<=(?:name:|text:|ocr:|Value=))(?:"(?:[^"\\]|\\.)*"|[^&|>]+)/gi;

const placeholder = (name: string): string => `\${{ ${name} }}`;

/** Turns the chosen values of a recording, and its secrets, into variables. */
export class Variables {
  readonly declarations: Record<string, object> = {};
  /** Whether a step so far has used a chosen value, so that what the screen shows may depend on one. */
  inPlay = false;
  readonly #names = new Map<string, string>();

  /** For each password: the name that it was recorded under, and the one to give it. */
  readonly #passwords = new Map<string, { recorded: string; name: string }>();

  constructor(chosen: Record<string, unknown>, passwords: ReadonlyMap<string, string>) {
    for (const [text, name] of passwords) this.#passwords.set(text, { recorded: name, name });
    for (const [name, given] of Object.entries(chosen)) {
      const value = String(given);
      if (
        !/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ||
        ['env', 'inputs', 'variables', 'selectors'].includes(name)
      )
        throw invalid(`"${name}" cannot name a variable. Use letters, digits and _`);
      if (value === '') throw invalid(`The variable "${name}" needs the value that was used`);
      if (this.#names.has(value))
        throw invalid(
          `"${name}" and "${this.#names.get(value)}" have one value, so they cannot be told apart`,
        );
      const password = this.#passwords.get(value);
      if (password) password.name = name;
      else this.#names.set(value, name);
    }
  }

  liftAction(
    { args, inputs = {}, keysAfterInput = '', fixedName, isCheck }: Action,
    fields: Fields,
  ): ToolArguments {
    const { selector } = args;
    const isFixed = fixedName !== undefined && this.#names.has(fixedName);
    const lifted = this.liftArguments(
      mapFields(args, (value, name) => (name in inputs ? undefined : value)),
      isFixed || isCheck ? {} : fields,
    );
    if (isCheck) lifted.selector = this.liftCheck(String(selector), true) ?? lifted.selector;
    for (const [argument, name] of Object.entries(inputs)) {
      const value = String(args[argument]).slice(0, -keysAfterInput.length || undefined);
      // A letter or a small number shows in many places by chance.
      if (!/^(?:.|\d\d)$/su.test(value)) this.#names.set(value, name);
      this.inPlay = true;
      lifted[argument] = this.#use(name, { type: 'string', default: value }) + keysAfterInput;
    }
    return lifted;
  }

  liftArguments(args: ToolArguments, fields: Fields): ToolArguments {
    const lift = (place: Place, value: unknown): unknown => {
      if (typeof value === 'string') return this.#liftText(place, value);
      if (Array.isArray(value)) return value.map((item) => lift(place, item));
      return isRecord(value) ? mapFields(value, (field) => lift(place, field)) : value;
    };
    const lifted = mapFields(args, (value, name) => lift(traitsOf(fields, name).variables, value));
    if (args.formulas === true) this.#refuseFormulas([lifted.rows].flat(2));
    return lifted;
  }

  /** Among formulas, another run's input would be one too if it began with =. */
  #refuseFormulas(cells: unknown[]): void {
    for (const [value, name] of this.#names) {
      if (!value.startsWith('=') && cells.includes(placeholder(name)))
        this.declarations[name] = { ...this.declarations[name], regex: '^(?:[^=]|$)' };
    }
  }

  /** For a selector of something that may only repeat what was entered, such as a dialog's title. */
  liftShown(selector: string): string {
    return this.#liftText(undefined, selector).replace(SHOWN, (text) => this.#echoesIn(text));
  }

  #echoesIn(text: string): string {
    const spell = (value: string): string => (text.startsWith('"') ? quoteName(value).slice(1, -1) : value);
    return text.replace(
      /(\$\{\{.*?\}\})|(?:(?!\$\{\{)[^])+/g,
      (part, kept?: string) => kept ?? this.#substitute(part, spell, false),
    );
  }

  /** Undefined when what it looks for holds a number that may have come from the inputs or the clock. */
  liftCheck(selector: string, trusted: boolean): string | undefined {
    // The caller may have waited for the very thing that a later step chooses.
    const named = trusted ? this.#liftValues('names', selector) : selector;
    const lifted = named.replace(SHOWN, (text) => this.#echoesIn(text));
    const rest = lifted.replace(/\$\{\{.*?\}\}|\b(?:nth|process|cell|nativeid):\S+/g, '');
    const unfit =
      LIKE_A_PLACEHOLDER.test(selector) || selector.includes('<secret ') || this.holdsPassword(selector);
    return unfit || (/\d/.test(rest) && (!trusted || this.inPlay)) ? undefined : lifted;
  }

  holdsPassword(text: string): boolean {
    return this.#markPasswords(text) !== text;
  }

  requireAllUsed(): void {
    const unused = [...this.#names.values()].find((name) => !Object.hasOwn(this.declarations, name));
    if (unused) throw invalid(`No saved action entered or chose the value of "${unused}"`);
  }

  #markPasswords(text: string): string {
    const known = [...this.#passwords].filter(([password]) => password.length >= SHORTEST_PART);
    if (known.length === 0) return text;
    const pattern = new RegExp(`<secret [^<>]*>|${patternForAny(known.map(([password]) => password))}`, 'gu');
    return text.replace(pattern, (found) =>
      this.#passwords.has(found) ? `<secret ${this.#passwords.get(found)?.recorded}>` : found,
    );
  }

  #useSecret(recorded: string): string {
    const renamed = [...this.#passwords.values()].find((password) => password.recorded === recorded);
    return this.#use(renamed?.name ?? recorded, { type: 'string', secret: true });
  }

  #liftText(place: Place, given: string): string {
    return given
      .split(DATA_MARK)
      .map((part, at) => (at % 2 === 1 ? this.#useData(markedValue(part)) : this.#liftWritten(place, part)))
      .join('');
  }

  #useData(value: unknown): string {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (this.#names.has(text)) return this.#useChosen(text);
    const name = `text_${Object.keys(this.declarations).length + 1}`;
    if (this.#passwords.has(text)) return this.#useSecret(this.#passwords.get(text)?.recorded ?? name);
    if (this.holdsPassword(text)) return this.#use(name, { secret: true });
    return this.#use(name, { ...(typeof value === 'string' && { type: 'string' }), default: value });
  }

  #liftWritten(place: Place, given: string): string {
    const text = this.#markPasswords(given);
    // A sequence has no way to write these braces, but what a variable holds is taken as it is.
    if (LIKE_A_PLACEHOLDER.test(text) && !this.#names.has(text) && !text.includes('<secret ')) {
      const isPlainText = place === 'words' && !/[\t\r\n]|\{\w+\}$/.test(text);
      return this.#useData(text).replace(/ (\S+) /, isPlainText ? '$&' : ' raw($1) ');
    }
    const parts = text.split(SECRET);
    return parts
      .map((part, at) => (at % 2 === 1 ? this.#useSecret(part) : this.#liftValues(place, part)))
      .join('');
  }

  #liftValues(place: Place, text: string): string {
    if (place === 'names') {
      return text.replace(NAME, (written) => {
        if (this.#names.has(written)) return this.#useChosen(written);
        const value = [...this.#names.keys()].find((known) => quoteName(known) === written);
        return value === undefined ? written : `"${this.#useChosen(value)}"`;
      });
    }
    if (place === 'items')
      return text.replace(/[^>\s](?:[^>]*[^>\s])?/g, (item) => this.#liftValues('whole', item));
    if (place === undefined) return text;
    if (this.#names.has(text)) return this.#useChosen(text);
    if (place === 'whole') return text;
    const shortest = place === 'parts' ? SHORTEST_PART : 1;
    return this.#substitute(text, (value) => (value.length >= shortest ? value : ''), true);
  }

  /** Replaces each value's spelling where it stands as whole words. A check uses only what a step has entered. */
  #substitute(text: string, spell: (value: string) => string, entering: boolean): string {
    const usable = [...this.#names].filter(
      ([value, name]) => text.includes(spell(value)) && (entering || Object.hasOwn(this.declarations, name)),
    );
    const spellings = new Map(usable.map(([value]) => [spell(value), value]));
    const any = patternForAny([...spellings.keys()].filter(Boolean));
    if (any === '') return text;
    // Neither the 3 of 3.50 nor a key in braces is a word of its own.
    const words = new RegExp(String.raw`(?<![\p{L}\p{N}{]|\d[.,])(?:${any})(?![\p{L}\p{N}}]|[.,]\d)`, 'gu');
    return text.replace(words, (found) => this.#useChosen(spellings.get(found) ?? found));
  }

  #useChosen(value: string): string {
    this.inPlay = true;
    return this.#use(this.#names.get(value) ?? '', { type: 'string', default: value });
  }

  #use(name: string, declaration: object): string {
    const [variable = name, part] = name.split('.');
    if (!Object.hasOwn(this.declarations, variable))
      this.declarations[variable] = part ? { secret: true } : declaration;
    return placeholder(name);
  }
}

function mapFields(record: ToolArguments, change: (value: unknown, name: string) => unknown): ToolArguments {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
}

function invalid(message: string): AutomationError {
  return new AutomationError('InvalidArgument', message);
}
