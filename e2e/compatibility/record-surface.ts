import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { ADMIN_KEY, Project } from '@belay/testkit';
import { LOSSES } from './losses.ts';
import { readJson, readSurface, recordOf } from './read-surface.ts';

// `npm run record:surface`: adds what is new to the records, and writes nothing if anything would be dropped.
const project = await Project.create({}, { BELAY_ADMIN_KEY: ADMIN_KEY });
const surface = await project
  .serve('up')
  .then(({ url }) => readSurface(url))
  .finally(() => project.dispose());

const lost = [];
for (const [part, current] of Object.entries(surface)) {
  if (existsSync(recordOf(part))) lost.push(...LOSSES[part](await readJson(recordOf(part)), current));
}
if (lost.length > 0) {
  console.error(`Nothing was recorded. Bring these back first:\n${lost.map((loss) => `  ${loss}`).join('\n')}`);
  process.exit(1);
}
for (const [part, current] of Object.entries(surface)) {
  await writeFile(recordOf(part), `${JSON.stringify(current, null, 2)}\n`);
}
console.log(`Recorded ${Object.keys(surface).join(', ')}.`);
