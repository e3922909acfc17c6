import { MAX_TEXT_LENGTH, type TextSpan } from '@terminator-kit/accessibility';
import { UIA } from '@terminator-kit/win32';
import { Com } from '../../com/com.ts';
import { stringFrom } from '../../com/values.ts';
import { type Element, patternOf } from './element.ts';

type Range = Com<'IUIAutomationTextRange'>;

const { TextPatternRangeEndpoint_Start: START, TextPatternRangeEndpoint_End: END } = UIA;

export function textOf(element: Element): string | undefined {
  const range = wholeOf(element);
  return range && textIn(range);
}

/** Like the next two, this gives the `HRESULT`, or undefined where the element has no such text. */
export function selectAll(element: Element): number | undefined {
  return wholeOf(element)?.attempt('Select');
}

export function putCaretAtEnd(element: Element): number | undefined {
  const range = wholeOf(element);
  range?.call('MoveEndpointByRange', START, range.address, END);
  return range?.attempt('Select');
}

export function selectSpan(element: Element, { start, end }: TextSpan): number | undefined {
  const whole = wholeOf(element);
  const [before, range] = [start, end].map((length) => whole && beginningOf(whole, length));
  if (!before || !range) return undefined;
  range.call('MoveEndpointByRange', START, before.address, END);
  return range.attempt('Select');
}

export function selectionIn(element: Element): (TextSpan & { text: string }) | undefined {
  const pattern = patternOf(element, 'Text');
  const ranges =
    pattern && Com.from('IUIAutomationTextRangeArray', (out) => pattern.attempt('GetSelection', out));
  const selected = ranges?.integer('get_Length')
    ? ranges.object('IUIAutomationTextRange', 'GetElement', 0)
    : undefined;
  const before = selected && wholeOf(element);
  if (!selected || !before) return undefined;
  before.call('MoveEndpointByRange', END, selected.address, START);
  const [start, text] = [textIn(before).length, textIn(selected)];
  return { start, end: start + text.length, text };
}

function wholeOf(element: Element): Range | undefined {
  const text = patternOf(element, 'Text');
  return text && Com.from('IUIAutomationTextRange', (out) => text.attempt('get_DocumentRange', out));
}

function textIn(range: Range): string {
  return stringFrom((out) => range.attempt('GetText', MAX_TEXT_LENGTH, out)) ?? '';
}

/** An application may count an emoji, an accented letter or CR LF as one character, so the count is searched for. */
function beginningOf(whole: Range, length: number): Range | undefined {
  for (let [least, most, count] = [0, length, length]; least <= most; count = (least + most) >> 1) {
    const range = whole.object('IUIAutomationTextRange', 'Clone');
    if (!range) return undefined;
    range.call('MoveEndpointByRange', END, whole.address, START);
    range.call('MoveEndpointByUnit', END, UIA.TextUnit_Character, count, new Int32Array(1));
    const reached = textIn(range).length;
    if (reached === length) return range;
    if (reached < length) least = count + 1;
    else most = count - 1;
  }
  return undefined;
}
