export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f1f3f5; --rule: #d9dde3; --ink: #1c2128; --quiet: #59626e;
  --green: #17753a; --red: #c4232e; --amber: #8f5c00; --blue: #1f5fc4;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111418; --card: #191d23; --well: #22272f; --rule: #343b45; --ink: #e4e8ed; --quiet: #9da7b3;
    --green: #52c775; --red: #ff8580; --amber: #e3b04b; --blue: #7db4ff;
  }
}
.passed, .added { --tone: var(--green); }
.failed, .removed { --tone: var(--red); }
.tolerated, .cancelled { --tone: var(--amber); }
.repair, .running, .unfinished { --tone: var(--blue); }
.skipped { --tone: var(--quiet); }

* { box-sizing: border-box; }
body {
  max-width: 72rem; margin: 0 auto; padding: 1.5rem;
  background: var(--page); color: var(--ink); font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere;
}
:focus-visible { outline: 2px solid var(--blue); outline-offset: -2px; }
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 0 0 0.5rem; color: var(--quiet); font-size: 0.75rem; letter-spacing: 0.06em; text-transform: uppercase; }
h3 { margin: 0 0 0.5rem; font-size: 1.05rem; }
.verdict {
  margin-right: 0.25rem; padding: 0.2rem 0.6rem; border-radius: 0.4rem; vertical-align: 0.2rem;
  background: var(--tone); color: var(--card); font-size: 0.85rem; text-transform: uppercase;
}
header p { margin: 0.5rem 0; }
dl { display: flex; flex-wrap: wrap; gap: 0.2rem 1.5rem; margin: 0; }
dt, dd { display: inline; margin: 0; }
dt { margin-right: 0.4rem; color: var(--quiet); }
section { margin: 1rem 0; padding: 1rem; border: 1px solid var(--rule); border-radius: 0.5rem; background: var(--card); }
#failure, #caveats { border-left: 4px solid var(--tone); }
#failure h2, #caveats h2 { color: var(--tone); }
#caveats ul { margin: 0; padding-left: 1.2rem; }
.columns { display: flex; flex-wrap: wrap; gap: 1rem; }
.columns > * { flex: 1 1 22rem; min-width: 0; }
.columns > :first-child { flex-basis: 32rem; }

pre {
  margin: 0.3rem 0; padding: 0.5rem 0.7rem; border-radius: 0.3rem; background: var(--well);
  font: 12px/1.5 ui-monospace, monospace; white-space: pre-wrap;
}
.excerpt pre { max-height: 26rem; overflow: auto; }
.excerpt summary { padding: 0.15rem 0; color: var(--quiet); }
.added, .removed { color: var(--tone); }
summary { cursor: pointer; }
figure { margin: 0.3rem 0; }
img { display: block; max-width: 100%; border: 1px solid var(--rule); border-radius: 0.3rem; }
figcaption { color: var(--quiet); font-size: 0.8rem; }

ol { margin: 0; padding: 0; list-style: none; }
.row {
  display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr) 5.5rem; gap: 0.75rem; align-items: center;
  padding: 0.3rem 0.25rem; border-top: 1px solid var(--rule);
}
summary.row:hover { background: var(--well); }
summary.row::-webkit-details-marker { display: none; }
.label { padding-left: calc(var(--depth) * 1.4rem); }
.label::before { display: inline-block; width: 1rem; color: var(--quiet); content: ''; }
summary .label::before { content: '▸' / ''; }
[open] > summary .label::before { content: '▾' / ''; }
.sign { display: inline-block; width: 1rem; color: var(--tone); font-weight: bold; text-align: center; }
.note, .duration, .skipped > .row, .skipped > details > .row { color: var(--quiet); }
.note { margin-left: 0.3rem; font-size: 0.8rem; }
.duration { font-variant-numeric: tabular-nums; text-align: right; }
.track { position: relative; height: 0.5rem; overflow: hidden; border-radius: 0.25rem; background: var(--well); }
.bar {
  position: absolute; left: min(var(--left), 100% - 3px); height: 100%; min-width: 3px;
  border-radius: 0.25rem; background: var(--tone);
}
.skipped > .row .bar { display: none; }
.evidence { padding-left: calc(var(--depth) * 1.4rem + 2.5rem); }

.lines { white-space: pre-wrap; }
.compared { border-top: 1px solid var(--rule); }
.compared > summary { padding: 0.3rem 0.25rem; }
.standing { margin-left: 0.3rem; color: var(--tone); font-size: 0.8rem; }
.differences { padding-left: 2.5rem; list-style: decimal; font: 13px/1.6 ui-monospace, monospace; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; margin: 0.3rem 0 0.6rem; }
.pair > :first-child { --mark: #c4232e; }
.pair > :last-child { --mark: #17753a; }
.shot { position: relative; width: fit-content; }
.outline { position: absolute; outline: 2px solid var(--mark); }
.outline b { position: absolute; top: 0; right: 0; padding: 0 0.3rem; background: var(--mark); color: #fff; font-size: 11px; }
`;
