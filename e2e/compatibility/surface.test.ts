import { expect, test } from 'vitest';
import { stackForFile } from '../stack.ts';
import { LOSSES } from './losses.ts';
import { listCommands, readJson, readSurface, recordOf } from './read-surface.ts';

const surface = await readSurface((await stackForFile()).api.url);

test.each(Object.keys(LOSSES))('the build has lost nothing that surface/%s.json records', async (part) => {
  expect(LOSSES[part](await readJson(recordOf(part)), surface[part])).toEqual([]);
});

test.each(listCommands().slice(1))('the help of %s has an example', (words, command) => {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help).toMatch(new RegExp(`Examples?:\\n.*${words}`));
});
