import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { neededDependencies, updateRootDependencies } from './root-dependencies.mjs';

const listedIn = (root: string): unknown => JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).dependencies;

function workspace(manifests: Record<string, object>): string {
  const root = mkdtempSync(join(tmpdir(), 'belay-dependencies-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const catalog = 'catalog:\n  # A comment.\n  "@a/b": 1.2.3 # Another.\n  c: "^4.0.0"\n  d: ^5.0.0\n';
  writeFileSync(join(root, 'pnpm-workspace.yaml'), `packages:\n  - apps/*\n  - lib\n  - e2e\n\n${catalog}`);
  for (const [folder, manifest] of Object.entries({ '.': { name: 'root' }, ...manifests })) {
    mkdirSync(join(root, folder), { recursive: true });
    writeFileSync(join(root, folder, 'package.json'), JSON.stringify(manifest));
  }
  return root;
}

test("the root package.json's dependencies are up to date", () => {
  const root = join(import.meta.dirname, '..');
  expect(listedIn(root), 'Run npm run format').toEqual(neededDependencies(root));
});

test('the list holds only the libraries that the command reaches at run time', () => {
  const root = workspace({
    'apps/cli': {
      name: 'cli',
      dependencies: { c: 'catalog:', lib: 'workspace:*' },
      devDependencies: { d: 'catalog:' },
    },
    lib: { name: 'lib', dependencies: { '@a/b': 'catalog:' } },
    e2e: { name: 'e2e', dependencies: { d: 'catalog:' } },
  });
  expect([updateRootDependencies(root), updateRootDependencies(root)]).toEqual([true, false]);
  expect(listedIn(root)).toEqual({ '@a/b': '1.2.3', c: '^4.0.0' });
});

test('a library that does not take its version from the catalog is refused', () => {
  const root = workspace({ 'apps/cli': { name: 'cli', dependencies: { c: '^4.0.0' } } });
  expect(() => neededDependencies(root)).toThrow('cli needs c. Add it to the catalog');
});
