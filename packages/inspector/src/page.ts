import { intersection, type Rect } from '@terminator-kit/accessibility';
import { AutomationError, type Progress, replaceFile } from '@terminator-kit/core';
import {
  describe,
  type Desktop,
  type Element,
  encodePng,
  nativeWindowOf,
  takePicture,
  uncover,
  visibleArea,
} from '@terminator-kit/desktop';
import handlebars from 'handlebars';

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Selectors: {{title}}</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { margin: 1.5rem 1.5rem 6rem; }
h1 { margin: 0; font-size: 1.25rem; }
.screen { position: relative; width: fit-content; }
img { display: block; max-width: 100%; }
.box { position: absolute; outline: 1px solid #0b7bd680; outline-offset: -1px; cursor: crosshair; }
.box:hover, .box:focus { outline: 2px solid #d6336c; background: #d6336c30; }
code { position: fixed; inset: auto 0 0; z-index: 1; padding: 1rem 1.5rem; visibility: hidden; overflow-wrap: anywhere;
  border-top: 2px solid #d6336c; background: Canvas; cursor: text; user-select: all; }
.box:hover code, .box:focus code { visibility: visible; }
.box:hover code { z-index: 2; }
</style>
<h1>{{title}}</h1>
<p>Point at a box, or press Tab, to see its selector. Click the box to keep the selector there for copying.</p>
<div class="screen">
<img src="data:image/png;base64,{{picture}}" alt="A screenshot of {{title}}">
{{#each boxes}}
<div class="box" tabindex="0" role="group" aria-label="{{selector}}" style="left:{{left}}%;top:{{top}}%;width:{{width}}%;height:{{height}}%"><code>{{selector}}</code></div>
{{/each}}
</div>
</html>
`;

/** Writes a picture of the first element's window, with a box on each element that shows there. */
export async function writeInspectPage(
  file: string,
  desktop: Desktop,
  elements: Element[],
  progress: Progress,
): Promise<void> {
  const window = elements.find(({ node }) => node.visible)?.window;
  if (!window)
    throw new AutomationError('ElementNotVisible', 'Nothing is showing, so there is no picture to take');
  const native = await uncover(desktop, nativeWindowOf(window).handle, progress);
  const showing = elements.filter((element) => element.window === window && element.node.visible);
  await describe(
    desktop,
    showing.map(({ node }) => node),
    ['bounds'],
    progress,
  );
  const areas = await Promise.all(showing.map((element) => visibleArea(desktop, element, progress)));
  const { pixels, area } = await takePicture(desktop, native.bounds, native, progress);
  const boxes = showing
    .flatMap(({ node, app }, at) => {
      const box = areas[at] && intersection(areas[at], area);
      return box ? { selector: app.selectorFor(node), ...shareOf(box, area) } : [];
    })
    // A later box lies on top, so the small ones come last to stay within reach.
    .sort((a, b) => b.width * b.height - a.width * a.height);
  const view = { title: window.node.name, picture: encodePng(pixels).toString('base64'), boxes };
  replaceFile(file, handlebars.compile(PAGE)(view));
}

/** In percent, so that the boxes follow a picture that is scaled down. */
function shareOf(box: Rect, whole: Rect): Record<'left' | 'top' | 'width' | 'height', number> {
  const percent = (part: number, of: number): number => Math.round((10_000 * part) / of) / 100;
  return {
    left: percent(box.x - whole.x, whole.width),
    top: percent(box.y - whole.y, whole.height),
    width: percent(box.width, whole.width),
    height: percent(box.height, whole.height),
  };
}
