import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { clearStaleOutputs, recordOutputs } from './stale-outputs.mjs';

const task = { directory: 'demo', hash: 'one', outputs: ['dist/**'] };
let root: string;

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'belay-outputs-'));
  mkdirSync(join(root, 'demo/dist'), { recursive: true });
  writeFileSync(join(root, 'demo/dist/index.js'), '');
  recordOutputs(root, task);
});

afterEach(() => rmSync(root, { recursive: true }));

test('outputs of unchanged inputs stay in place', () => {
  clearStaleOutputs(root, task);
  expect(existsSync(join(root, 'demo/dist/index.js'))).toBe(true);
});

test('outputs are emptied when the inputs have changed', () => {
  clearStaleOutputs(root, { ...task, hash: 'two' });
  expect(existsSync(join(root, 'demo/dist'))).toBe(false);
});

test('outputs are emptied when they hold a file that the build did not leave', () => {
  writeFileSync(join(root, 'demo/dist/stray.js'), '');
  clearStaleOutputs(root, task);
  expect(existsSync(join(root, 'demo/dist'))).toBe(false);
});
