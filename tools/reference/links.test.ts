import GithubSlugger from 'github-slugger';
import { marked } from 'marked';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../setup/run.js';

const pages = execFileSync('git', ['ls-files', '-co', '--exclude-standard', '*.md', ':!**/fixtures/**'], {
  cwd: root,
  encoding: 'utf8',
})
  .trim()
  .split('\n');

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(join(root, page), 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

function linksOf(page) {
  return tokensOf(page, 'link', 'image')
    .filter(({ href }) => !/^[a-z]+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = href.split('#');
      return { href, anchor, file: path ? join(dirname(page), decodeURI(path)) : page };
    });
}

function anchorsOf(page) {
  const slugger = new GithubSlugger();
  return tokensOf(page, 'heading').map(({ text }) => slugger.slug(text));
}

test.each(pages)('the links and anchors of %s resolve', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(join(root, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken.map(({ href }) => href)).toEqual([]);
});

test.each(['docs/guide', 'docs/reference'])('the index of %s lists each of its pages', (folder) => {
  const index = `${folder}/README.md`;
  const listed = linksOf(index).map(({ file }) => file);
  expect(listed).toEqual(
    expect.arrayContaining(pages.filter((page) => page.startsWith(folder) && page !== index)),
  );
});
