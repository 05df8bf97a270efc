import { constants, copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '@belay/platform/this-package';
import { BelayError, messageOf } from '@belay/workflow-model';
import type { Command } from 'commander';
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

function init(folder = '.'): void {
  for (const file of FILES) {
    const target = join(folder, file);
    if (existsSync(target)) {
      print(`Kept ${target}, which exists already.`);
      continue;
    }
    try {
      mkdirSync(dirname(target), { recursive: true });
      copyFileSync(new URL(file, STARTER), target, constants.COPYFILE_EXCL);
    } catch (error) {
      throw new BelayError('bad_usage', `Cannot write ${target}: ${messageOf(error)}`, { cause: error });
    }
    print(`Wrote ${target}`);
  }
  print(`\nNext${folder === '.' ? '' : `, in ${folder}`}: belay run workflows/hello.yaml --input '{"name": "Ada"}'`);
}
