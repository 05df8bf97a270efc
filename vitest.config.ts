import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig } from 'vitest/config';

const NEEDS_SERVERS = [
  'packages/{store,queue,local-postgres}/**/*.test.ts',
  'packages/testkit/src/servers/*.test.ts',
  '{apps,bench,e2e}/**/*.test.ts',
];
// `vi.mock` does not reach a module that an earlier file has imported, so each of these gets a process of its own.
const MOCKS_MODULES = ['apps/mcp-worker/test/simulation/*.test.ts'];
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

export default defineConfig({
  ...shared,
  test: {
    globalSetup: 'packages/testkit/src/setup/scratch.ts',
    projects: [
      {
        ...shared,
        extends: false,
        test: {
          ...perProject,
          name: 'unit',
          include: ['{packages,bin,scripts}/**/*.test.ts'],
          exclude: [...exclude, ...NEEDS_SERVERS, ...MOCKS_MODULES],
        },
      },
      {
        ...shared,
        extends: false,
        test: {
          ...perProject,
          name: 'integration',
          include: NEEDS_SERVERS,
          exclude: [...exclude, ...MOCKS_MODULES],
          globalSetup: 'packages/testkit/src/setup/servers.ts',
        },
      },
      {
        ...shared,
        extends: false,
        test: { ...perProject, name: 'isolated', include: MOCKS_MODULES, exclude, isolate: true },
      },
    ],
  },
});
