const TESTS = ['\\.test\\.ts$', '/test/', '^e2e/'];
const ADAPTERS = 'store|queue|connectors|local-postgres|auth|client';
const NODE_ENTRY = '^packages/workflow-model/src/node/';
const WORKSPACE = '^(apps|packages|bench|e2e)/';

/**
 * Outside its tests, a layer imports only itself and the packages beneath it.
 * @param {string} layer
 * @param {string[]} beneath
 */
function layerRule(layer, beneath) {
  return {
    name: 'imports-point-one-way',
    comment: 'apps -> adapters -> runtime -> engine -> workflow-model. Adapters meet in an app, through ports.',
    from: { path: `^packages/(${layer})/`, pathNot: TESTS },
    to: { path: WORKSPACE, pathNot: `^packages/(${['$1', ...beneath].join('|')})/` },
  };
}

const rules = [
  layerRule('workflow-model', []),
  layerRule('engine', ['workflow-model']),
  layerRule('cases', ['engine', 'workflow-model']),
  layerRule('runtime', ['cases', 'engine', 'workflow-model']),
  layerRule(ADAPTERS, ['runtime', 'engine', 'workflow-model']),
  layerRule('settings', ['runtime', 'engine', 'workflow-model']),
  layerRule('platform', ['auth', 'settings', 'store', 'runtime', 'engine', 'workflow-model']),
  {
    name: 'only-the-cli-composes-apps',
    from: { path: '^((?:apps|packages)/[^/]+|bench|bin|scripts)/', pathNot: '^apps/cli/' },
    to: { path: '^apps/', pathNot: '^$1/' },
  },
  {
    name: 'no-node-in-pure-packages',
    comment: 'The console runs these in a browser, and the engine reads no clock, file or socket.',
    from: { path: '^(packages/(workflow-model|engine)|apps/console/src)/', pathNot: [...TESTS, NODE_ENTRY] },
    to: { dependencyTypes: ['core'] },
  },
  {
    name: 'console-is-a-client',
    comment: 'It runs in a browser, and knows the server through the API alone.',
    from: { path: '^apps/console/src/', pathNot: TESTS },
    to: { path: WORKSPACE, pathNot: '^(apps/console|packages/(client|workflow-model))/' },
  },
  {
    name: 'node-entry-stands-apart',
    from: { path: '^packages/(workflow-model|engine)/', pathNot: [...TESTS, NODE_ENTRY] },
    to: { path: NODE_ENTRY },
  },
  {
    name: 'no-nest-below-the-adapters',
    from: { path: '^packages/(workflow-model|engine|cases|runtime)/' },
    to: { path: '(^|/)@nestjs/' },
  },
  {
    name: 'testkit-only-in-tests',
    from: { pathNot: [...TESTS, '^bench/', '^packages/testkit/'] },
    to: { path: '^packages/testkit/' },
  },
  {
    name: 'no-tests-in-the-product',
    from: { pathNot: TESTS },
    to: { path: TESTS, pathNot: 'node_modules/' },
  },
  {
    name: 'no-deep-imports',
    comment:
      "A package's index.ts is its whole public surface, and is imported by the package's name. Tests may share their support files.",
    from: { path: '^((?:apps|packages)/[^/]+|e2e|bench|bin|scripts)/' },
    to: { path: WORKSPACE, pathNot: ['^$1/', '/test/'], dependencyTypes: ['local'] },
  },
  {
    name: 'no-unresolved-imports',
    comment: "Also catches a path that is not in another package's exports.",
    from: {},
    to: { couldNotResolve: true },
  },
  {
    name: 'launcher-has-no-dependencies',
    comment: 'It runs before anything is installed.',
    from: { path: '^(bin|scripts)/', pathNot: TESTS },
    to: { pathNot: '^(bin|scripts)/', dependencyTypesNot: ['core'] },
  },
  { name: 'no-cycles', from: {}, to: { circular: true } },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    parser: 'tsc',
    // Imports of types alone count too.
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules|/dist/|/generated/' },
    exclude: { path: '^((apps|packages)/[^/]+|bench)/(dist|compiled)/|^bench/peers/' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['@belay/source', 'node', 'import', 'types', 'default'],
    },
  },
};
