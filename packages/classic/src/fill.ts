/** Text with values in it. The tool that takes it knows which is which. */
export interface Filled {
  readonly $text: readonly string[];
  readonly $values: readonly unknown[];
}

/** A value that is meant as syntax: keys, a selector or code. */
export interface Raw {
  readonly $raw: string;
}

/**
 * For the arguments of `desktop.perform`. A value in it stays data, as a sequence's `${{ name }}` does: it is
 * never read as part of a selector, pressed as keys or run as a command.
 * @public
 */
export function fill(text: TemplateStringsArray, ...values: unknown[]): Filled {
  const missing = values.indexOf(undefined);
  if (missing >= 0) throw new TypeError(`Value ${missing + 1} of fill\`${text.join('${…}')}\` is undefined`);
  return { $text: [...text], $values: values };
}

/** Within `fill`, takes a value as syntax. @public */
export function raw(text: string): Raw {
  return { $raw: String(text) };
}
