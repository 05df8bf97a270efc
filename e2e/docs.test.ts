import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compileWorkflow } from '@belay/workflow-model';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');
const PAGES = ['README.md', 'CHANGELOG.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith('.md'),
);
const FENCE = /^ *```(\w*)\n(.*?)^ *```$/gms;

const read = (file) => readFileSync(join(ROOT, file), 'utf8');
const proseOf = (page) => read(page).replace(FENCE, '');
const samplesOf = (page) =>
  [...read(page).matchAll(FENCE)].flatMap(([, language, text]) => (/^(ya?ml|json)$/.test(language) ? [text] : []));

/** Of the documents that the pages show, only a workflow has one of these keys at its top. */
const WORKFLOWS = PAGES.flatMap((page) =>
  samplesOf(page)
    .filter((text) => /^(name|nodes|steps|jobs):|^(\{ ?| {2})"(name|nodes|steps|jobs)":/m.test(text))
    .map((text) => [page, text]),
);

test.each(WORKFLOWS)('a workflow in %s is valid, with no warning', (_, text) => {
  const { errors, warnings } = compileWorkflow(text, { strict: true });
  // A guide's sample may show a step that takes a judgement.
  expect([...errors, ...warnings.filter(({ code }) => code !== 'judgement')]).toEqual([]);
});

test('the tutorial shows the files that it comes with', () => {
  const files = ['belay.yaml', 'workflows/refund.yaml'].map((name) => read(`examples/tutorial/${name}`));
  expect(samplesOf('docs/tutorial.md')).toEqual(files);
});

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('every relative link in %s leads somewhere', (page) => {
  const links = proseOf(page)
    .replace(/`[^`]*`/g, '')
    .matchAll(/(?:\]\(|\b(?:src|href)=")(?![a-z]+:)([^\s)"]+)/g);
  const broken = Array.from(links, ([, link]) => link).filter((link) => {
    const [path, anchor] = link.split('#');
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  });
  expect(broken).toEqual([]);
});
