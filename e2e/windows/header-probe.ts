import {
  CALLBACKS,
  CLASSES,
  FUNCTIONS,
  INTERFACES,
  LAYOUTS,
  MSAA,
  TYPES,
  UIA,
  WIN,
} from '@terminator-kit/win32';

const HEADERS =
  'windows ole2 oleacc uiautomation appmodel commctrl dwmapi shellapi shellscalingapi tlhelp32 wtsapi32';

/** Something that the driver declares: a C expression over the real headers, and the value that it must have. */
type Claim = [expression: string, expected: number];

const same = (one: string, other: string): Claim => [`__builtin_types_compatible_p(${one}, ${other})`, 1];

const withEnumTags = (types: string) =>
  types.replace(
    /\b(TreeScope|TextUnit|ScrollAmount|TextPatternRangeEndpoint|WindowVisualState)\b/g,
    'enum $1',
  );

function guidClaims(name: string, text: string): Claim[] {
  const [first, second, third, ...rest] = text.split('-');
  return [
    ...[first!, second!, third!].map((part, at): Claim => [`${name}.Data${at + 1}`, parseInt(part, 16)]),
    ...Array.from(Buffer.from(rest.join(''), 'hex'), (byte, at): Claim => [`${name}.Data4[${at}]`, byte]),
  ];
}

function typeClaims(passedAs: string, name: string): Claim[] {
  // Over 16 bytes, so that x64 and ARM64 both pass it by address.
  if (name === 'VARIANT') return [['sizeof(VARIANT) > 16', 1]];
  const [, unsigned, bits = '64'] = /^(u?)int(\d+)$/.exec(passedAs) ?? [];
  const size: Claim = [`sizeof(${name})`, Number(bits) / 8];
  return bits === '64' || name === 'HRESULT' ? [size] : [size, [`(${name})-1 > 0`, unsigned ? 1 : 0]];
}

const methods = Object.entries(INTERFACES).flatMap(([name, { methods }]) =>
  Object.entries(methods).map(([method, [slot, parameters]]) => ({ name, method, slot, parameters })),
);

export const CLAIMS: Record<string, Claim[]> = {
  constants: Object.entries({ ...WIN, ...UIA, ...MSAA }).map(([name, value]) => [
    value >= 2 ** 31 ? `(ULONG)${name}` : name,
    value,
  ]),
  GUIDs: [
    ...Object.entries(INTERFACES).flatMap(([name, { id }]) => guidClaims(`IID_${name}`, id)),
    ...Object.entries(CLASSES).flatMap(([name, id]) => guidClaims(`CLSID_${name}`, id)),
  ],
  'vtable slots': methods.map(({ name, method, slot }) => [
    `offsetof(${name}Vtbl, ${method}) / sizeof(void *)`,
    slot,
  ]),
  'method signatures': methods.map(({ name, method, parameters }) => {
    const result = ['AddRef', 'Release'].includes(method) ? 'ULONG' : 'HRESULT';
    const tagged = withEnumTags(parameters);
    return same(
      `__typeof__(((${name}Vtbl *)0)->${method})`,
      `${result} (*)(${[`${name} *`, tagged].filter(Boolean)})`,
    );
  }),
  'function signatures': [
    ...Object.values(FUNCTIONS)
      .flatMap(Object.entries)
      .map(([name, type]) => same(`__typeof__(${name})`, type.replace('()', '(void)'))),
    ...Object.entries(CALLBACKS).map(([name, type]) => same(name, type.replace(' (', ' (*)('))),
  ],
  'structure layouts': Object.entries(LAYOUTS).flatMap(([name, [size, fields]]): Claim[] => [
    [`sizeof(${name})`, size],
    ...Object.entries(fields).flatMap(([field, [offset, length]]): Claim[] => [
      [`offsetof(${name}, ${field})`, offset],
      [`sizeof(((${name} *)0)->${field})`, length],
    ]),
  ]),
  'scalar types': Object.entries(TYPES).flatMap(([passedAs, names]) =>
    names.flatMap((name) => typeClaims(passedAs, withEnumTags(name))),
  ),
};

/** A program that prints each expression's value, a line each, as `value expression`. */
export function probeSource(): string {
  const includes = ['initguid', 'stdio', ...HEADERS.split(' ')].map((name) => `#include <${name}.h>`);
  const prints = Object.values(CLAIMS)
    .flat()
    .map(([expression]) => `printf("%lld %s\\n", (long long)(${expression}), "${expression}");`);
  return [...includes, 'int main(void) {', ...prints, '}'].join('\n');
}
