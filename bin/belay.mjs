#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { limitHeap } from './launcher/limit-heap.mjs';
import { cacheFolder, environmentFor, isNewEnough, modernNode } from './launcher/modern-node.mjs';
import { endLike, supervise } from './launcher/supervise.mjs';

const main = new URL('../apps/cli/dist/main.js', import.meta.url);

if (!existsSync(main)) {
  console.error(`Belay is not built yet. Run \`npm run build\` in ${fileURLToPath(new URL('..', import.meta.url))}`);
  process.exit(2);
}

if (isNewEnough(process.versions.node)) {
  limitHeap();
  (await import('node:module')).enableCompileCache(join(cacheFolder(), 'compiled'));
  await import(main.href);
} else {
  const node = await modernNode();
  const env = { ...environmentFor(node), BELAY_LAUNCHED_BY: process.execPath };
  endLike(await supervise(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], { env }));
}
