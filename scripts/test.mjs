import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from './compile.mjs';
import { testTotals } from './test-totals.mjs';
import { install, root, step, tool } from './workspace.mjs';

const reportFile = join(root, '.turbo', `vitest-${process.pid}.json`);
const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${reportFile}`];
const code = ['apps', 'packages', 'e2e', 'bench', 'bin', 'scripts'];

/** @type {Record<string, () => Promise<boolean>>} */
const stages = {
  build: compile,
  format: () => step(tool('biome'), ['check']),
  lint: () => step(tool('oxlint'), ['--type-aware', '--deny-warnings', '--report-unused-disable-directives']),
  types: () => step(tool('tsc'), ['--project', 'tsconfig.source.json']),
  imports: () => step(tool('depcruise'), code),
  'unused code': () => step(tool('knip'), ['--no-progress', '--no-config-hints']),
  tests: () => step(tool('vitest'), ['run', ...reporters, ...process.argv.slice(2)]),
};

await install();
const failed = [];
for (const [name, run] of Object.entries(stages)) {
  console.log(`\n== ${name}`);
  if (!(await run())) failed.push(name);
}

console.log(failed.length === 0 ? '\nEvery stage passed.' : `\nFailed stages: ${failed.join(', ')}.`);
if (existsSync(reportFile)) {
  /** @type {import('./test-totals.mjs').Report} */
  const report = JSON.parse(readFileSync(reportFile, 'utf8'));
  rmSync(reportFile);
  console.log(testTotals(report));
}
process.exitCode = failed.length === 0 ? 0 : 1;
