import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { JsonObject } from '@belay/workflow-model';
import { expect, it } from 'vitest';
import { caller, open } from '../../test/harness.ts';

function workspaceWith(files: Record<string, string | Buffer>) {
  const peer = open();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(peer.workspace, name)), { recursive: true });
    writeFileSync(join(peer.workspace, name), content);
  }
  const search = (args: JsonObject, namespace?: string) => peer.send({ kind: 'search' }, args, {}, caller(namespace));
  return { ...peer, search };
}

const finds = (...files: string[]) => ({ kind: 'result', value: { results: files.map((file) => ({ file })) } });

it('ranks files, shows the best line of each, and may be repeated', async () => {
  const { search, policyOf } = workspaceWith({
    'a.md': 'Something about a database.',
    'b.md': '# Database\r\n\r\n  Configuration of the database \r\nDone',
    'c.md': 'Nothing here',
  });
  const results = [
    { file: 'b.md', score: expect.any(Number), snippet: 'Configuration of the database', line_number: 3 },
  ];
  expect(await search({ query: 'Database config', max_results: 1 })).toEqual({
    kind: 'result',
    value: { query: 'Database config', results, total: 2, searched_files: 3 },
  });
  expect(await search({ query: 'database' }, 'other')).toMatchObject({ value: { total: 0, searched_files: 0 } });
  expect(await policyOf({ kind: 'search' })).toEqual({ annotatedSafe: true });
});

it.each([
  ['数据库', '如何配置数据库连接'],
  ['猫', '吾輩は猫である'],
  ['サーバー', 'MCPサーバーの設定'],
  ['설정', '환경설정을 엽니다'],
  ['ข้อมูล', 'ฐานข้อมูลใหม่'],
  ['ПРИВЕТ', 'привет, мир'],
  ['किताब', 'यह किताब है'],
  ['cafe', 'Le Café'],
])('finds %s in %s, however the file is encoded', async (query, line) => {
  const text = `\ufefffirst\r\n${line}`;
  const utf16 = () => Buffer.from(text, 'utf16le');
  const { search } = workspaceWith({ a: text, b: utf16(), c: utf16().swap16(), d: '别的 other' });
  const results = ['a', 'b', 'c'].map((file) => ({ file, snippet: line, line_number: 2 }));
  expect(await search({ query })).toMatchObject({ value: { results } });
});

it.each([
  [null, ['[id].md', 'a.md', 'docs/b.txt', 'docs/deep/c.md']],
  ['*.md', ['[id].md', 'a.md']],
  ['./docs/**/*.{md,txt}', ['docs/b.txt', 'docs/deep/c.md']],
  ['d*/**', ['docs/b.txt', 'docs/deep/c.md']],
  [
    ['docs/deep', 'missing.md', 'gone/*', '[!b].m?', 'a.md'],
    ['a.md', 'docs/deep/c.md'],
  ],
  [
    ['[id].md', '.h*'],
    ['.hidden', '[id].md'],
  ],
  [[], []],
])('takes %j to mean %j', async (files, found) => {
  const names = ['a.md', '[id].md', '.hidden', 'docs/b.txt', 'docs/deep/c.md'];
  const { search } = workspaceWith(Object.fromEntries(names.map((name) => [name, 'word'])));
  expect(await search({ query: 'word', files })).toMatchObject(finds(...found));
});

it('stays inside the workspace, links included', async () => {
  const { search, workspace, dir } = workspaceWith({ 'in.md': 'word', '../out/secret.md': 'word' });
  symlinkSync(join(dir, 'out'), join(workspace, 'folder'));
  symlinkSync(join(dir, 'out/secret.md'), join(workspace, 'file.md'));
  symlinkSync(workspace, join(workspace, 'loop'));
  symlinkSync('in.md', join(workspace, 'alias.md'));
  for (const files of [null, '**/*.md', ['*.md', '*/secret.md']]) {
    expect(await search({ query: 'word', files })).toMatchObject(finds('in.md'));
  }
  for (const files of ['../out/*', 'folder/*', 'file.md', join(dir, 'out')]) {
    expect(await search({ query: 'word', files })).toMatchObject({ code: 'outside_workspace' });
  }
});

it('skips binary and oversized files, and cuts a long line around its match', async () => {
  const { search } = workspaceWith({
    binary: Buffer.from('\u0089PNG\r\n\u001a\n\0\0\0 word', 'latin1'),
    large: 'word '.repeat(2 ** 19),
    long: `${'é '.repeat(5000)}word${' y'.repeat(5000)}`,
  });
  const results = [{ file: 'long', snippet: expect.stringMatching(/^….{1,200}word.{1,200}…$/) }];
  expect(await search({ query: 'word' })).toMatchObject({ value: { results, searched_files: 1 } });
});

it('names the files that it did not search because of their encoding', async () => {
  const { search } = workspaceWith({ old: Buffer.from('café word', 'latin1'), new: 'café word' });
  const value = { results: [{ file: 'new' }], searched_files: 1, misencoded_files: ['old'] };
  expect(await search({ query: 'word' })).toMatchObject({ value });
});

it('refuses bad arguments, and more than it can read', async () => {
  const blank = Buffer.alloc(2 ** 21, 1);
  const { search } = workspaceWith(Object.fromEntries(Array.from({ length: 33 }, (_, index) => [index, blank])));
  const bad: JsonObject[] = [{ query: null }, { query: 'a', max_results: 0 }, { query: 'a', files: '{a' }];
  for (const args of bad) expect(await search(args)).toMatchObject({ code: 'invalid_arguments' });
  expect(await search({ query: 'a' })).toMatchObject({ code: 'limit_exceeded' });
});
