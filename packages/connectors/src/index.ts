export { type ConnectorOptions, type Connectors, createConnectors } from './connectors.ts';
export { BUILT_IN_SERVERS } from './tools/tool-servers.ts';
