import { expect, test } from 'vitest';
import { filesUnder } from './files-under.ts';

test('a folder that cannot be listed is an error that names it, unless it may be skipped', async () => {
  const notAFolder = import.meta.filename;
  await expect(Array.fromAsync(filesUnder(notAFolder, {}))).rejects.toMatchObject({
    code: 'unreadable_file',
    message: expect.stringContaining(notAFolder),
  });
  expect(await Array.fromAsync(filesUnder(notAFolder, {}, { skipUnreadable: true }))).toEqual([]);
});
