import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { boundedWriter } from './create-logger.ts';

test('while nothing reads the log, lines past a bound are dropped, and their number is told afterwards', async () => {
  const [stream, lost] = [new PassThrough(), Promise.withResolvers()];
  const write = boundedWriter(stream, lost.resolve);
  for (let line = 0; line < 100; line++) write('x'.repeat(2 ** 20));
  expect(stream.writableLength).toBe(9 * 2 ** 20);
  stream.resume();
  expect(await lost.promise).toBe(91);
});
