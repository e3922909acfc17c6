const XML_ESCAPES: Record<string, string> = {
  '<': '&lt;',
  '>': '&gt;',
  '&': '&amp;',
  '"': '&quot;',
  "'": '&apos;',
};
/** Runs of base64 as long as a line of the `base64` command. A shorter one than eight would match by chance. */
const BASE64_LINES = /.{8,76}/g;

/** A secret as programs commonly print it. Saved states hold these names, so they must not change. */
export function encodedForms(secret: string): Record<string, string> {
  const bytes = Buffer.from(secret);
  // Within other text, as in `user:secret`, the secret may start at any of the three bytes of a group.
  const pieces = [0, 1, 2].flatMap(
    (start) =>
      bytes.toString('base64', start, bytes.length - ((bytes.length - start) % 3)).match(BASE64_LINES) ?? [],
  );
  return {
    'as a URL': encodeURIComponent(bytes.toString()),
    'as JSON': JSON.stringify(secret).slice(1, -1),
    'as Python shows it': secret.replaceAll('\\', '\\\\'),
    'as XML': secret.replace(/[<>&"']/g, (character) => XML_ESCAPES[character] ?? character),
    'in shell quotes': secret.replaceAll("'", `'\\''`),
    'in base64': bytes.toString('base64').replace(/=+$/, ''),
    ...Object.fromEntries(pieces.map((piece, index) => [`in base64 part ${index + 1}`, piece])),
  };
}
