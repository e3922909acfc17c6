/** Builds a selector's text. */
export class Selector {
  readonly #text: string;

  private constructor(text: string) {
    this.#text = text;
  }

  static role(role: string, name?: string | null): Selector {
    return new Selector(name ? `role:${role} && name:${value(name)}` : `role:${role}`);
  }

  static name(name: string): Selector {
    return new Selector(`name:${value(name)}`);
  }

  static id(id: string): Selector {
    return new Selector(`id:${value(id)}`);
  }

  static text(text: string): Selector {
    // The group ends the text, which would otherwise take in a term added after it.
    return new Selector(`(text:${value(text)})`);
  }

  static path(path: string): Selector {
    return new Selector(path);
  }

  static nativeId(id: string): Selector {
    return new Selector(`nativeid:${value(id)}`);
  }

  static className(name: string): Selector {
    return new Selector(`classname:${value(name)}`);
  }

  static process(name: string): Selector {
    return new Selector(`process:${value(name)}`);
  }

  static window(title: string): Selector {
    return Selector.role('Window', title);
  }

  static attributes(attributes: Record<string, string>): Selector {
    const terms = Object.entries(attributes).map(
      ([key, wanted]) => `attr:${key}=${JSON.stringify(String(wanted))}`,
    );
    return new Selector(terms.join(' && '));
  }

  static nth(index: number): Selector {
    return new Selector(`nth:${index}`);
  }

  static has(selector: Selector | string): Selector {
    return new Selector(`has:(${String(selector)})`);
  }

  static parent(): Selector {
    return new Selector('..');
  }

  chain(other: Selector | string): Selector {
    return new Selector(`${this.#text} >> ${String(other)}`);
  }

  visible(isVisible: boolean): Selector {
    return new Selector(`${this.#text} && visible:${isVisible}`);
  }

  toString(): string {
    return this.#text;
  }
}

/** Quotes make a name match whole, so they are used only where the text could not stand bare. */
function value(text: string): string {
  const withoutPairs = text.replace(/(?<=.)\(([^()]*)\)/g, '$1');
  const unsafe = /^\s*$|["()]|&&|\|\||>>|,\s*(?:$|[!#]|\w+(?:$|[:|,]))/;
  return unsafe.test(withoutPairs) ? JSON.stringify(text) : text;
}
