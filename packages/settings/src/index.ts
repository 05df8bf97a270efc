export { type Address, checkAddressIsFree, listenFault, urlOf } from './address.ts';
export { type Environment, isHttpUrl } from './environment.ts';
export { loadSettings } from './load-settings.ts';
export { isOffLimits } from './off-limits.ts';
export { secretsOfPlan } from './plan-secrets.ts';
export { reachesInto } from './read-toolsets.ts';
export { settingsJsonSchema } from './schema.ts';
export type { ToolsetSettings } from './settings.ts';
export { Settings } from './settings.ts';
