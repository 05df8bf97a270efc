import { defineConfig } from 'vitest/config';

export default defineConfig({
  oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
  ssr: { resolve: { conditions: ['@belay/source'] } },
  test: { include: ['{apps,packages,scripts}/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000 },
});
