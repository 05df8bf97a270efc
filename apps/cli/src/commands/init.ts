import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '@belay/platform/this-package';
import type { Command } from 'commander';
import { writeUserFile } from '../files/user-files.ts';
import { print } from '../terminal/output.ts';
import { define } from './definition.ts';

const STARTER = new URL('examples/starter/', PACKAGE_ROOT);
const FILES = ['belay.yaml', 'workflows/hello.yaml', 'workflows/hello.test.yaml'];

export function addInit(program: Command): void {
  define(
    program,
    'init [folder]',
    'Write a belay.yaml and a first workflow with its test. Files that exist are left alone.',
    'belay init',
  ).action(init);
}

async function init(folder = '.'): Promise<void> {
  for (const file of FILES) {
    const target = join(folder, file);
    if (existsSync(target)) {
      print(`Kept ${target}, which exists already.`);
      continue;
    }
    await writeUserFile(target, readFileSync(new URL(file, STARTER)), { onlyNew: true });
    print(`Wrote ${target}`);
  }
  print(`\nNext${folder === '.' ? '' : `, in ${folder}`}: belay run workflows/hello.yaml --input '{"name": "Ada"}'`);
}
