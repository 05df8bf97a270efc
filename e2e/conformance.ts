import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { tempDir } from '@belay/testkit';
import { expect } from 'vitest';

const SUITE = createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/dist/index.js');

/** Runs the MCP conformance suite's server scenarios. One run of them all costs far less than a process for each. */
export async function runConformance(url, revision) {
  const folder = await tempDir();
  const options = ['--url', url, '--suite', 'all', '--spec-version', revision, '-o', folder];
  // The scenarios that need fixtures fail, so the exit code says nothing.
  const printed = await new Promise((resolve) => {
    execFile(process.execPath, [SUITE, 'server', ...options], (_, stdout, stderr) => resolve(stdout + stderr));
  });
  const results = new Map(
    (await readdir(folder)).map((name) => [name.replace(/^server-|-\d{4}-\d\d-\d\dT.*/g, ''), name]),
  );
  const checksOf = async (scenario) => {
    expect(results.get(scenario), printed).toBeDefined();
    return JSON.parse(await readFile(join(folder, results.get(scenario), 'checks.json'), 'utf8'));
  };
  return { scenarios: [...results.keys()], checksOf };
}
