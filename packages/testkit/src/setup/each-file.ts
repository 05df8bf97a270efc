import { enableCompileCache } from 'node:module';
import { afterAll, vi } from 'vitest';
import { cleanUpAll } from '../at-exit.ts';

enableCompileCache();

// A worker runs many files, and none may leave anything to the next. This hook is the first added, so it runs last.
afterAll(() => {
  cleanUpAll();
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
});
