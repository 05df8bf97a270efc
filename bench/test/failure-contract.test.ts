import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const PAGE = new URL('../../docs/failures.md', import.meta.url);
const rows = readFileSync(PAGE, 'utf8')
  .replace(/^[^]*?^## Processes/m, '')
  .split('\n')
  .filter((line) => /^\| (?!Fault |-)/.test(line))
  .map((line) => line.split('|').map((cell) => cell.trim()));

function titlesIn(file: string): string[] {
  const source = readFileSync(new URL(file, PAGE), 'utf8');
  const titles = source.matchAll(/(?:\b(?:test|it)|\))\(\s*(['"])(.+?)\1,/g);
  // A table's title ends in the place for its row.
  return Array.from(titles, ([, , title]) => title.replace(/ \(?%s\)?$/, ''));
}

test('every fault in docs/failures.md names tests that exist', () => {
  expect(rows).not.toEqual([]);
  for (const [, fault, , , tests] of rows) {
    const links = [...tests.matchAll(/\[(.+?)\]\((\S+\.test\.ts)\)/g)];
    expect(links, fault).not.toEqual([]);
    for (const [, title, file] of links) expect(titlesIn(file), fault).toContain(title);
  }
});
