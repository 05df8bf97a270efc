// The published package is the root package.json. It bundles the workspace's own code, but no libraries, so it must
// list every library that the bundled packages need. This file works that list out.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** @typedef {{ name: string, dependencies?: Record<string, string> }} Manifest */

/**
 * The libraries that apps/cli needs at run time, itself or through other workspace packages, at the catalog's versions.
 * @param {string} root
 * @returns {Record<string, string>}
 */
export function neededDependencies(root) {
  const workspace = readFileSync(join(root, 'pnpm-workspace.yaml'), 'utf8');
  const catalog = new Map(
    linesUnder('catalog', workspace).map((line) => {
      const [name = '', version = ''] = line.split(/: +/);
      return [name, version];
    }),
  );
  const packages = new Map(
    linesUnder('packages', workspace)
      .flatMap((line) => foldersOf(root, line.replace(/^- +/, '')))
      .filter((folder) => existsSync(join(folder, 'package.json')))
      .map(readManifest)
      .map((manifest) => [manifest.name, manifest]),
  );

  /** @type {Map<string, string>} */
  const libraries = new Map();
  // Iterating over a set also visits what is added to it meanwhile.
  const bundled = new Set([readManifest(join(root, 'apps/cli')).name]);
  for (const user of bundled) {
    for (const [name, written] of Object.entries(packages.get(user)?.dependencies ?? {})) {
      const version = written === 'catalog:' ? catalog.get(name) : undefined;
      if (packages.has(name)) bundled.add(name);
      else if (version) libraries.set(name, version);
      else
        throw new Error(`${user} needs ${name}. Add it to the catalog in pnpm-workspace.yaml, and write "catalog:".`);
    }
  }
  return Object.fromEntries([...libraries].toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * Writes the list into the root package.json, and returns whether that changed the file.
 * @param {string} root
 */
export function updateRootDependencies(root) {
  const manifest = readManifest(root);
  const dependencies = neededDependencies(root);
  if (JSON.stringify(manifest.dependencies) === JSON.stringify(dependencies)) return false;
  writeFileSync(join(root, 'package.json'), `${JSON.stringify({ ...manifest, dependencies }, null, 2)}\n`);
  return true;
}

/**
 * The indented lines under a top-level key, without quotes and comments. Scripts run before anything is installed, so
 * they have no YAML parser.
 * @param {string} key
 * @param {string} yaml
 */
function linesUnder(key, yaml) {
  const section = yaml.split(/^(?=\w)/m).find((part) => part.startsWith(`${key}:`)) ?? '';
  const lines = section.split('\n').slice(1);
  return lines.map((line) => line.replace(/(^|\s)#.*|["']/g, '').trim()).filter(Boolean);
}

/**
 * @param {string} root
 * @param {string} pattern A folder, or `folder/*` for each folder in it.
 */
function foldersOf(root, pattern) {
  if (!pattern.endsWith('/*')) return [join(root, pattern)];
  const parent = join(root, pattern.slice(0, -2));
  return readdirSync(parent).map((name) => join(parent, name));
}

/**
 * @param {string} folder
 * @returns {Manifest}
 */
function readManifest(folder) {
  /** @type {Manifest} */
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return manifest;
}
