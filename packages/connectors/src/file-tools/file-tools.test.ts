import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { bareServer, open } from '../../test/harness.ts';

const openFiles = (resultBytes?: number) => open(undefined, { name: 'file_tools', resultBytes });
const failing = (words: string) => ({ kind: 'error', code: 'tool_error', message: expect.stringContaining(words) });

it('writes into new folders, and reads and lists what it wrote', async () => {
  const { call } = openFiles();
  expect(await call('list_files')).toHaveProperty('value', { path: '.', files: [], directories: [] });
  const path = 'a/b/é.txt';
  expect(await call('write_file', { path, content: 'é\0' })).toHaveProperty('value', { path, size: 3, success: true });
  expect(await call('read_file', { path })).toHaveProperty('value', { path, content: 'é\0', size: 3 });
  expect(await call('list_files')).toHaveProperty('value.directories', ['a']);
  expect(await call('list_files', { path: 'a/b' })).toHaveProperty('value.files', [{ name: 'é.txt', size: 3 }]);
});

it.each(['utf8', 'utf16le'] as const)('reads %s with a byte-order mark, and leaves the mark out', async (encoding) => {
  const { call, workspace } = openFiles();
  mkdirSync(workspace, { recursive: true });
  writeFileSync(join(workspace, 'f'), '\ufeffcafé', encoding);
  expect(await call('read_file', { path: 'f' })).toHaveProperty('value.content', 'café');
});

it('refuses to write half a character, which would become U+FFFD', async () => {
  expect(await openFiles().call('write_file', { path: 'f', content: 'a\ud83e' })).toEqual(failing('surrogate'));
});

it('replaces a file whole under concurrent writes, and keeps its mode', async () => {
  const { call, workspace } = openFiles();
  await call('write_file', { path: 'f', content: '' });
  chmodSync(join(workspace, 'f'), 0o700);
  const contents = ['a', 'b', 'c'].map((letter) => letter.repeat(300_000));
  await Promise.all(contents.map((content) => call('write_file', { path: 'f', content })));
  expect(contents.includes(readFileSync(join(workspace, 'f'), 'utf8'))).toBe(true);
  expect(statSync(join(workspace, 'f')).mode & 0o777).toBe(0o700);
  expect(readdirSync(workspace)).toEqual(['f']);
});

it('stays inside the workspace, whatever the links', async () => {
  const { call, dir, workspace } = openFiles();
  const outside = `${workspace}-other`;
  for (const folder of [workspace, outside]) mkdirSync(folder);
  writeFileSync(join(outside, 'file'), 'private');
  symlinkSync(outside, join(workspace, 'folder'));
  symlinkSync(join(outside, 'file'), join(workspace, 'file'));
  symlinkSync(join(outside, 'new'), join(workspace, 'dangling'));
  symlinkSync('dangling', join(workspace, 'chain'));
  const paths = ['..', '../workspace-other/file', join(dir, 'x'), 'folder/file', 'file', 'dangling', 'chain/deeper/x'];
  for (const path of paths) {
    for (const tool of ['read_file', 'write_file', 'list_files']) {
      expect(await call(tool, { path, content: 'x' }), `${tool} ${path}`).toEqual(failing('outside the workspace'));
    }
  }
  expect(await call('list_files')).toHaveProperty('value', { path: '.', files: [], directories: [] });
  expect(readdirSync(outside)).toEqual(['file']);
});

it('follows links that stay inside, but not for ever', async () => {
  const { call, workspace } = openFiles();
  mkdirSync(workspace);
  symlinkSync('..target', join(workspace, 'link'));
  symlinkSync('loop', join(workspace, 'loop'));
  await call('write_file', { path: 'link', content: 'x' });
  expect(await call('read_file', { path: join(workspace, '..target') })).toHaveProperty('value.content', 'x');
  expect(await call('read_file', { path: 'loop' })).toEqual(failing('loop'));
});

it("keeps each namespace's files from the others", async () => {
  const { call, workspace } = openFiles();
  for (const namespace of ['acme', '../workspace'])
    await call('write_file', { path: 'f', content: 'x' }, { namespace });
  expect(readdirSync(`${workspace}.namespaces`)).toHaveLength(2);
  expect(await call('list_files')).toHaveProperty('value.files', []);
  expect(await call('read_file', { path: '../acme/f' }, { namespace: 'other' })).toEqual(failing('outside'));
  expect(await call('read_file', { path: 'f' }, { namespace: 'acme' })).toHaveProperty('value.content', 'x');
});

it('says what is wrong with a call', async () => {
  const { call, workspace } = openFiles(100);
  await call('write_file', { path: 'large', content: 'x'.repeat(101) });
  writeFileSync(join(workspace, 'binary'), Buffer.from([0xff]));
  expect(await call('write_file', { content: {} })).toEqual(failing('"path" is missing, "content" must be text'));
  expect(await call('write_file', { path: '.', content: '' })).toEqual(failing('not a file'));
  expect(await call('write_file', { path: 'large/x', content: '' })).toEqual(failing('where a folder should be'));
  expect(await call('read_file', { path: 'none' })).toEqual(failing('"none" does not exist'));
  expect(await call('read_file', { path: 'a\0b' })).toEqual(failing('NUL'));
  expect(await call('read_file', { path: 'binary' })).toEqual(failing('not UTF-8'));
  expect(await call('read_file', { path: 'large' })).toMatchObject({ kind: 'refused', code: 'limit_exceeded' });
  expect(await call('read_files')).toMatchObject({ code: 'unknown_tool' });
});

it('describes its tools, and may repeat them', async () => {
  const { connectors, prepare } = openFiles();
  expect(await prepare('write_file')).toHaveProperty('policy', { annotatedSafe: true });
  expect(await connectors.listTools('file_tools', 'default')).toMatchObject({
    tools: [
      {
        name: 'read_file',
        annotations: { readOnlyHint: true },
        outputSchema: { required: ['path', 'content', 'size'] },
      },
      { name: 'write_file', annotations: { idempotentHint: true }, inputSchema: { required: ['path', 'content'] } },
      { name: 'list_files', annotations: { readOnlyHint: true } },
    ],
  });
});

it('gives way to a configured server of the same name', async () => {
  const { connectors } = open(bareServer(''), { name: 'file_tools' });
  expect(await connectors.listTools('file_tools', 'default')).toMatchObject({ tools: [{ name: 'raw' }] });
});
