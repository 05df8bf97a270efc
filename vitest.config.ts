import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig } from 'vitest/config';

const NEEDS_SERVERS = [
  'packages/{store,queue,local-postgres}/**/*.test.ts',
  'packages/testkit/src/servers/*.test.ts',
  '{apps,bench,e2e}/**/*.test.ts',
];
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
const limits = {
  testTimeout: 60_000,
  hookTimeout: 60_000,
  // Integration tests mostly wait, so two fit on two cores. Each starts processes, so more than four gain little.
  maxWorkers: Math.min(4, Math.max(2, availableParallelism() - 1)),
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
          ...limits,
          name: 'unit',
          include: ['{packages,bin,scripts}/**/*.test.ts'],
          exclude: [...exclude, ...NEEDS_SERVERS],
        },
      },
      {
        ...shared,
        extends: false,
        test: {
          ...limits,
          name: 'integration',
          include: NEEDS_SERVERS,
          exclude,
          globalSetup: 'packages/testkit/src/setup/servers.ts',
        },
      },
    ],
  },
});
