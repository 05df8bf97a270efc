import { install, step, tool } from './workspace.mjs';

await install();
const paths = process.argv.slice(2);
process.exitCode = (await step(tool('biome'), ['check', '--write', ...paths])) ? 0 : 1;
