import { compile } from './compile.mjs';
import { handOver, install } from './workspace.mjs';

// Usage: build.mjs [FILE ARGS...]. Installs, builds, then runs FILE under a new enough Node.
await install();
if (!(await compile())) process.exit(1);
if (process.argv.length > 2) await handOver(process.argv.slice(2));
