import { flatten, parentsOf, type UiNode } from '@terminator-kit/accessibility';
import fc from 'fast-check';
import {
  bestMatch,
  elementId,
  filterByProcess,
  matchAll,
  nearestElements,
  parseSelector,
  quoteName,
} from './index.ts';
import { at, awkwardText, forests, node, ownedBy } from './testing/trees.ts';

const shipping = node('Group', 'Shipping', at(0, 100, 400, 100), [
  node('CheckBox', 'Express', { ...at(10, 110), toggled: true }),
  node('Slider', 'Weight', { ...at(10, 170), range: { current: 2.5, minimum: 0, maximum: 9 } }),
]);
const roots = [
  node('Window', 'Order entry', at(0, 0, 400, 300), [
    node('Group', 'Item', at(0, 0, 400, 90), [
      node('Text', 'Quantity:', at(10, 10)),
      node('Edit', 'Unit', { ...at(200, 10), value: 'Box, large' }),
      node('Edit', 'Quantity', { ...at(100, 10), automationId: 'qtyBox', className: 'RichEdit', value: '3' }),
    ]),
    shipping,
    node('Button', 'Save', { ref: 'hidden Save', visible: false }),
    node('Button', 'Save As', at(10, 250)),
    node('Button', 'Save', { ...at(100, 250), enabled: false }),
  ]),
  ownedBy('calc.exe', 20, node('Window', 'Calculator', { dialog: true }, [node('Button', '7', at(300, 10))])),
  ownedBy('calculator', 30, node('Window', 'Other')),
];
const find = (text: string, from?: UiNode) =>
  matchAll(parseSelector(text), roots, from).map(({ ref }) => ref);

test.each<[string, string[]]>([
  ['name:quantity', ['Quantity:', 'Quantity']],
  ['name:"quantity"', ['Quantity']],
  ['text:quantity', []],
  ['text:Quant', ['Quantity:', 'Quantity']],
  ['role:Edit && nativeid:qtyBox', ['Quantity']],
  ['nativeid:qtybox', []],
  ['id:qtyBox', ['Quantity']],
  [`#${elementId(shipping)}`, ['Shipping']],
  ['classname:RichEdit', ['Quantity']],
  ['process:CALC', ['Calculator']],
  ['process:cal', ['Calculator', 'Other']],
  ['process:orders-app', ['Order entry']],
  ['process:Order Desk', ['Order entry']],
  ['process:calc >> window:Calculator', ['Calculator']],
  ['process:calc >> process:calc >> button', ['7']],
  ['window:Calculator >> window', []],
  ['role:dialog', ['Calculator']],
  ['visible:false', ['hidden Save']],
  ['role:Edit && attr:Value=3', ['Quantity']],
  ['attr:Value=box, LARGE', ['Unit']],
  ['attr:Value=2.5', ['Weight']],
  ['attr:IsEnabled=false', ['Save']],
  ['attr:BoundingRectangle=[10, 110, 80, 20]', ['Express']],
  ['role:Group >> !role:Edit', ['Quantity:', 'Express', 'Weight']],
  ['role:Slider || role:Text', ['Weight', 'Quantity:']],
  ['role:Edit >> nth:1', ['Quantity']],
  ['role:Edit >> nth:2', []],
  ['role:Group >> nth:-1 >> checkbox', ['Express']],
  ['role:Edit >> ..', ['Item']],
  ['visible:true && attr:Value=3 || name:Save As >> ..', ['Order entry', 'Item']],
  ['role:Group && has:checkbox', ['Shipping']],
  ['has:(role:Edit && name:Unit)', ['Order entry', 'Item']],
  ['rightof:text:Quantity:', ['Quantity', 'Unit']],
  ['role:Edit && leftof:name:Unit', ['Quantity']],
  ['below:name:Express && !role:Group', ['Weight', 'Save As']],
  ['name:Shipping >> above:name:Save As', ['Weight', 'Express']],
  ['near:name:Express', []],
  ['near:name:Shipping', ['Order entry']],
  ['rightof:name:Absent', []],
  ['process:orders >> /Group[2]/Slider', ['Weight']],
  ['/Window[2]/Button', ['7']],
  ['pos:20,115', ['Express']],
  ['role:Group && pos:20,115', ['Shipping']],
])('%s finds %j', (text, expected) => expect(find(text)).toEqual(expected));

test('a search can start below any node', () => {
  expect(find('visible:true', shipping)).toEqual(['Express', 'Weight']);
  expect(find('..', shipping)).toEqual(['Order entry']);
});

test.each([
  ['name:save', 'Save'],
  ['name:Sav', 'Save As'],
  ['name:Save >> nth:0', 'hidden Save'],
  ['name:Nothing', undefined],
])('the best match of %s is %s', (text, expected) => {
  const selector = parseSelector(text);
  expect(bestMatch(selector, matchAll(selector, roots))?.ref).toBe(expected);
});

test('an id is the start of the BLAKE3 hash', () => {
  // The published digest of no input starts af1349b9f5f9a1a6, which is 12007152915317330863 little-endian.
  expect(elementId(node('Custom'))).toBe('120071');
  expect(elementId(node('Button', 'b', { automationId: 'a', className: 'c' }))).toBe(
    elementId(node('Custom', 'aButtonbc')),
  );
  expect(elementId(node('Custom', '', at(1, 2, 3, 4)))).toBe(elementId(node('Custom', '1:2:3:4')));
});

test.each([
  ['process:orders >> role:Edit && name:Quantty', 'Quantity'],
  ['button && name:Express', 'Express'],
  ['name:Item >> name:Weight', 'Weight'],
  ['nativeid:qtybox', 'Quantity'],
  ['role:Edit >> nth:5', 'Unit'],
  ['process:gone >> button', 'Order entry'],
])('the nearest to a miss of %s is %s', (text, expected) => {
  expect(nearestElements(parseSelector(text), roots, 1).map(({ ref }) => ref)).toEqual([expected]);
});

test('a tree 20,000 deep overflows no stack', () => {
  let top = node('Button', 'end');
  for (let depth = 0; depth < 20_000; depth++) top = node('Group', '', {}, [top]);
  expect(matchAll(parseSelector('has:button >> role:Group >> button'), [top])).toHaveLength(1);
});

describe('on any trees', () => {
  const options = { seed: 2, numRuns: 150 };
  const term = fc.constantFrom(
    'button',
    'role:Group',
    'name:a',
    'text:"A"',
    'visible:true',
    'nativeid:a',
    'has:button',
  );

  test('a quoted name finds exactly that name', () => {
    fc.assert(
      fc.property(awkwardText, (name) => {
        const window = node('Window', 'w', {}, [node('Button', `${name}+`), node('Button', name)]);
        const selector = parseSelector(`window >> (button && name:${quoteName(name)}) >> nth:0`);
        expect(matchAll(selector, [window])).toEqual([window.children[1]]);
      }),
      { seed: 2, numRuns: 1000 },
    );
  });

  test('the operators are those of sets, and a chain is a search of descendants', () => {
    fc.assert(
      fc.property(forests, term, term, (trees, a, b) => {
        const all = trees.flatMap(flatten);
        const parents = parentsOf(trees);
        const orders = (text: string) =>
          matchAll(parseSelector(text), trees).map((found) => all.indexOf(found));
        const [left, right] = [orders(a), orders(b)];
        const underLeft = (order: number): boolean => {
          const parent = all.indexOf(parents.get(all[order]!)!);
          return parent >= 0 && (left.includes(parent) || underLeft(parent));
        };
        expect(orders(`${a} && ${b}`)).toEqual(left.filter((order) => right.includes(order)));
        expect(orders(`${a} || ${b}`)).toEqual([...new Set([...left, ...right])]);
        expect(orders(`!(${a} || ${b})`)).toEqual(orders(`!${a} && !${b}`));
        expect(orders(`${a} >> ${b}`)).toEqual(right.filter(underLeft));
      }),
      options,
    );
  });
});

test.each([
  ['chrome', 'Google Chrome'],
  ['chrome.exe', 'chromium'],
  ['msedge', 'Microsoft Edge'],
])('the process %s stands for %s where nothing has that very name', (asked, processName) => {
  const windows = [processName, 'Finder'].map((name) => ({
    owner: { pid: 1, processName: name, applicationName: name },
  }));
  expect(filterByProcess(asked, windows)).toEqual([windows[0]]);
});
