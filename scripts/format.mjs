import { updateRootDependencies } from './root-dependencies.mjs';
import { install, root, step, tool } from './workspace.mjs';

const hasChanged = updateRootDependencies(root);
if (hasChanged) console.error("Updated the root package.json's dependencies. Updating the lockfile to match…");
await install({ updateLockfile: hasChanged });
const paths = process.argv.slice(2);
process.exitCode = (await step(tool('biome'), ['check', '--write', ...paths])) ? 0 : 1;
