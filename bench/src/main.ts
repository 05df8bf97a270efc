import { availableParallelism, cpus } from 'node:os';
import { cases } from './cases.ts';
import { inflight, peers, stored, workers } from './compare/benchmarks.ts';
import { duplicates } from './duplicates/duplicates.ts';
import { expressions } from './expressions.ts';
import { footprint } from './footprint.ts';
import { gateway } from './gateway.ts';
import { lists } from './lists.ts';
import { memory } from './memory.ts';
import { overload } from './overload.ts';
import { policies } from './policies.ts';
import { readers } from './readers.ts';
import { recovery } from './recovery.ts';
import { loops, validation, waiting } from './scaling.ts';
import { streams } from './streams.ts';

const BENCHMARKS = new Map(
  Object.entries({
    peers,
    duplicates,
    stored,
    workers,
    inflight,
    footprint,
    recovery,
    memory,
    overload,
    streams,
    readers,
    validation,
    loops,
    waiting,
    lists,
    cases,
    expressions,
    policies,
    gateway,
  }),
);

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !BENCHMARKS.has(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${[...BENCHMARKS.keys()].join(', ')}.`);
  process.exit(2);
}
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}, Postgres with fsync on`,
);
for (const [name, run] of BENCHMARKS) if (asked.length === 0 || asked.includes(name)) await run();
