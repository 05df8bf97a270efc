import { fileURLToPath } from 'node:url';
import { defineConfig } from 'tsdown';

const ENTRIES = ['client', 'workflow-model', 'workflow-model-node'];
const entries = (extension: string) => ENTRIES.map((name) => `compiled/entries/${name}.${extension}`);

// Belay's own packages become one folder, which the checkout runs and the tarball ships. Libraries stay outside it.
const shared = {
  deps: { alwaysBundle: /^@belay\//, neverBundle: /^(?!@belay\/|compiled\/)[@a-z][^:]*$/ },
  fixedExtension: false,
  clean: false,
  logLevel: 'warn',
} as const;

/** The command loads the CEL library only once it meets an expression. */
const lazyCel = {
  name: 'lazy-cel',
  resolveId: (source: string, importer = '') =>
    source === './library.js' && /expressions[\\/]cel[\\/]/.test(importer)
      ? fileURLToPath(new URL('../../packages/workflow-model/dist/node/cel-library.js', import.meta.url))
      : null,
};

export default defineConfig([
  { ...shared, entry: ['compiled/main.js'], dts: false, plugins: [lazyCel] },
  // The program of a module's process. It is built alone, so that it loads no chunk of the command.
  { ...shared, entry: ['../../packages/connectors/dist/services/module/module-host.js'], dts: false },
  { ...shared, entry: entries('js'), outDir: 'dist/entries', dts: false },
  { ...shared, entry: entries('d.ts'), outDir: 'dist/entries', dts: { dtsInput: true } },
  { ...shared, entry: ['../../packages/runtime/dist/documents/document-thread.js'], dts: false, plugins: [lazyCel] },
]);
