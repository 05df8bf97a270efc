import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig, type TestUserConfig } from 'vitest/config';

const NEEDS_SERVERS = [
  'packages/{store,queue,local-postgres}/**/*.test.ts',
  'packages/testkit/src/servers/*.test.ts',
  '{apps,bench,e2e}/**/*.test.ts',
];
// `vi.mock` does not reach a module that an earlier file has imported, so each of these gets a process of its own.
const MOCKS_MODULES = ['apps/mcp-worker/test/simulation/*.test.ts'];
// These need Python, Go and a model, so only `npm run interop` runs them.
const INTEROP = 'e2e/interop/*.test.ts';
const exclude = [...defaultExclude, '**/dist/**'];

// Tests read the other packages' source, so they need no build.
const fromSource = { resolve: { conditions: ['@belay/source', 'node'] } };
const shared = {
  oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
  ssr: fromSource,
  // Where global set-up runs.
  environments: { __vitest__: fromSource },
};
// A project takes none of these from the root.
const perProject = {
  testTimeout: 60_000,
  hookTimeout: 60_000,
  // A file keeps less than one core busy, so one more worker than cores leaves none idle. All share one Postgres.
  maxWorkers: Math.min(6, availableParallelism() + 1),
  // Importing the packages again for each file would take longer than most files' tests do.
  isolate: false,
  setupFiles: 'packages/testkit/src/setup/each-file.ts',
};

const project = (test: TestUserConfig) => ({ ...shared, extends: false, test: { ...perProject, exclude, ...test } });
const withServers = { globalSetup: 'packages/testkit/src/setup/servers.ts' };

const TESTS = [
  project({
    name: 'unit',
    include: ['{packages,bin,scripts}/**/*.test.ts'],
    exclude: [...exclude, ...NEEDS_SERVERS, ...MOCKS_MODULES],
  }),
  project({
    name: 'integration',
    include: NEEDS_SERVERS,
    exclude: [...exclude, ...MOCKS_MODULES, INTEROP],
    ...withServers,
  }),
  project({ name: 'isolated', include: MOCKS_MODULES, isolate: true }),
];
const AGAINST_OTHERS = [
  project({ name: 'interop', include: [INTEROP], testTimeout: 300_000, maxWorkers: 2, ...withServers }),
];

export default defineConfig(({ mode }) => ({
  ...shared,
  test: { globalSetup: 'packages/testkit/src/setup/scratch.ts', projects: mode === 'interop' ? AGAINST_OTHERS : TESTS },
}));
