import { STYLE } from './page-style.ts';

export const PARTIALS = {
  excerpt: `<pre tabindex="0">{{text}}{{#each lines}}<span class="line {{change}}">{{line}}
</span>{{/each}}</pre>`,

  pictures: `{{#each pictures}}
<figure>
{{#if url}}<img src="{{url}}" alt="{{caption}}">{{/if}}
<figcaption>{{caption}}{{#if problem}} is not shown: {{problem}}.{{/if}}</figcaption>
</figure>
{{/each}}`,

  evidence: `{{#if message}}<pre class="message">{{message}}</pre>{{/if}}
{{#each excerpts}}
<details class="excerpt"{{#if lines}} open{{/if}}><summary>{{title}}</summary>{{> excerpt}}</details>
{{/each}}
{{> pictures}}`,

  row: `<span class="label"><span class="sign" role="img" aria-label="{{words}}" title="{{words}}">{{sign}}</span>
<span class="name">{{name}}</span> <span class="note">{{note}}</span></span>
<span class="track"><span class="bar" style="--left:{{left}}%;width:{{width}}%"></span></span>
<span class="duration">{{duration}}</span>`,

  entries: `<ol>
{{#each children}}
<li class="{{status}}" style="--depth:{{depth}}">
{{#if unfolds}}
<details{{#if isOpen}} open{{/if}}>
<summary class="row">{{> row}}</summary>
<div class="evidence">{{> evidence}}</div>
{{#if children}}{{> entries}}{{/if}}
</details>
{{else}}
<div class="row">{{> row}}</div>
{{/if}}
</li>
{{/each}}
</ol>`,

  comparison: `{{#each notes}}<pre class="message">{{this}}</pre>{{/each}}
{{#each steps}}
<details class="compared {{#if differs}}tolerated{{else}}passed{{/if}}"{{#if isOpen}} open{{/if}}>
<summary><span class="name">{{name}}</span> <span class="standing">{{standing}}</span></summary>
{{#if lines}}<ol class="differences">{{#each lines}}<li>{{this}}</li>{{/each}}</ol>{{/if}}
{{#if more}}<p>And {{more}} more.</p>{{/if}}
<div class="pair">
{{#each sides}}
<figure>
<figcaption>{{caption}}{{#if problem}} ({{problem}}){{/if}}</figcaption>
{{#if url}}<div class="shot"><img src="{{url}}" alt="{{caption}}">
{{#each outlines}}<span class="outline" style="{{place}}"><b>{{numbers}}</b></span>{{/each}}
</div>{{/if}}
</figure>
{{/each}}
</div>
{{#if leftOut}}
<details class="excerpt"><summary>Left out, since it changes by itself</summary>
<ul>{{#each leftOut}}<li>{{this}}</li>{{/each}}</ul>
</details>
{{/if}}
</details>
{{/each}}`,
};

const HEAD = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{title}}: {{verdict}}</title>
<style>${STYLE}</style>
</head>`;

export const COMPARISON_PAGE = `${HEAD}
<body>
<header class="{{tone}}">
<h1><span class="verdict">{{verdict}}</span> {{sequence}}</h1>
<p class="lines">{{message}}</p>
</header>
<main>
<section class="comparison">
<h3>From {{base}} to the working tree</h3>
{{> comparison}}
</section>
</main>
</body>
</html>
`;

export const PAGE = `${HEAD}
<body>
<header class="{{verdict}}">
<h1><span class="verdict">{{verdict}}</span> {{title}}</h1>
<p>{{summary}}</p>
<dl>{{#each facts}}<div><dt>{{name}}</dt><dd>{{value}}</dd></div>{{/each}}</dl>
</header>
<main>
{{#if caveats}}
<section id="caveats" class="tolerated">
<h2>Before you trust the verdict</h2>
<ul>{{#each caveats}}<li>{{this}}</li>{{/each}}</ul>
</section>
{{/if}}
{{#each comparisons}}
<section class="comparison">
<h2>Before and after</h2>
<h3 class="lines">{{sequence}}: {{message}}</h3>
{{> comparison}}
</section>
{{/each}}
{{#with failure}}
<section id="failure" class="{{status}}">
<h2>{{heading}}</h2>
<h3>{{place}}</h3>
<div class="columns">
<div>
{{#if message}}<pre class="message">{{message}}</pre>{{/if}}
{{#each excerpts}}
<details class="excerpt"{{#if @first}} open{{/if}}><summary>{{title}}</summary>{{> excerpt}}</details>
{{/each}}
</div>
{{#if pictures}}<div>{{> pictures}}</div>{{/if}}
</div>
</section>
{{/with}}
<section id="timeline">
<h2>Timeline</h2>
{{#if children}}{{> entries}}{{else}}<p>No step was recorded.</p>{{/if}}
</section>
{{#with rest}}{{> evidence}}{{/with}}
</main>
</body>
</html>
`;
