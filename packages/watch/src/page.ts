import { createHash } from 'node:crypto';

const STYLE = `
:root { color-scheme: dark; font: 14px/1.4 system-ui, sans-serif; background: #16181d; color: #e6e8ec; }
body { margin: 0; height: 100vh; display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) minmax(16rem, 26%); }
header { grid-column: 1 / -1; display: flex; gap: 1rem; align-items: baseline; padding: .6rem 1rem; border-bottom: 1px solid #333842; }
h1 { font-size: 1rem; margin: 0; }
#state { color: #f2b05e; }
#state.live { color: #6fcf8e; }
label { margin-left: auto; color: #9aa3b2; }
main { display: grid; place-items: start center; padding: .75rem; overflow: auto; grid-template: minmax(0, 1fr) / minmax(0, 1fr); }
canvas { max-width: 100%; max-height: 100%; outline: 1px solid #333842; }
body:has(#whole:checked) main { place-items: start; }
body:has(#whole:checked) canvas { max-width: none; max-height: none; }
ol { margin: 0; padding: 0; list-style: none; overflow: auto; border-left: 1px solid #333842; }
ol:empty::before { content: "No actions yet."; display: block; padding: .75rem; color: #9aa3b2; }
li { padding: .5rem .75rem; border-bottom: 1px solid #262a32; border-left: 3px solid #6fcf8e; }
li.running { border-left-color: #f2b05e; }
li.failed { border-left-color: #f27878; }
time { float: right; color: #9aa3b2; }
pre { margin: .2rem 0 0; font-size: 12px; white-space: pre-wrap; overflow-wrap: anywhere; color: #b9c0cc; }
`;

const SCRIPT = `
const [heading, state, canvas, list] = ['h1', '#state', 'canvas', 'ol'].map((one) => document.querySelector(one));
const events = new EventSource('events' + location.search);
const on = (name, take) => events.addEventListener(name, ({ data }) => take(JSON.parse(data)));
const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
events.onopen = () => Object.assign(state, { textContent: 'Live', className: 'live' });
events.onerror = () => Object.assign(state, { textContent: 'Ended: this is the last picture', className: '' });
on('title', (title) => (document.title = heading.textContent = title));
on('actions', (actions) =>
  list.replaceChildren(...actions.reverse().map(({ at, title, state, detail }) => {
    const item = Object.assign(document.createElement('li'), { className: state });
    const name = state === 'done' ? title : title + ' (' + state + ')';
    item.append(make('time', new Date(at).toLocaleTimeString()), make('b', name), make('pre', detail));
    return item;
  })));
let latest;
let drawing = false;
on('picture', async (picture) => {
  latest = picture;
  if (drawing) return;
  drawing = true;
  while (latest) {
    const { width, height, data } = latest;
    latest = undefined;
    const packed = new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]);
    const bytes = await new Response(packed.stream().pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
    Object.assign(canvas, { width, height });
    canvas.getContext('2d').putImageData(new ImageData(new Uint8ClampedArray(bytes), width, height), 0, 0);
  }
  drawing = false;
});
`;

export const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>terminator watch</title>
<style>${STYLE}</style>
<header><h1></h1><span id="state" role="status">Connecting</span><label><input id="whole" type="checkbox"> Actual size</label></header>
<main><canvas role="img" aria-label="The hidden display"></canvas></main>
<ol aria-label="Actions, latest first"></ol>
<script type="module">${SCRIPT}</script>
</html>
`;

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

export const PAGE_POLICY = `default-src 'none'; connect-src 'self'; frame-ancestors 'none'; script-src ${hashOf(SCRIPT)}; style-src ${hashOf(STYLE)}`;
