import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import tailwind from '@tailwindcss/vite';
import { defineConfig, type Plugin } from 'vite';

/** The gateway sends these copies, so it spends nothing on compression. */
const precompress: Plugin = {
  name: 'precompress',
  async writeBundle({ dir = '' }, bundle) {
    const texts = Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name));
    const quality = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };
    for (const path of texts.map((name) => join(dir, name))) {
      const content = await readFile(path);
      await writeFile(`${path}.br`, await promisify(brotliCompress)(content, quality));
      await writeFile(`${path}.gz`, await promisify(gzip)(content));
    }
  },
};

/** Ajv compiles schemas to code, which the content security policy forbids. */
const withoutAjv: Plugin = {
  name: 'without-ajv',
  enforce: 'pre',
  resolveId: (source, importer) =>
    /\/check-value\.[jt]s$/.test(source) && importer?.includes('workflow-model')
      ? join(import.meta.dirname, 'src/policy/unchecked-schemas.ts')
      : null,
};

export default defineConfig({
  base: '/console/',
  plugins: [withoutAjv, tailwind(), precompress],
  build: {
    // The policy allows no data: addresses for fonts or scripts.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    rolldownOptions: {
      checks: { moduleLevelDirective: false },
      // A page that wants one small function of workflow-model must not load its compilers.
      treeshake: { moduleSideEffects: [{ test: /packages\/workflow-model\/dist\//, sideEffects: false }] },
    },
  },
  // For `vite dev`, beside a running `belay up`.
  server: { proxy: { '^/(?!console)': process.env.BELAY_URL ?? 'http://127.0.0.1:7340' } },
});
