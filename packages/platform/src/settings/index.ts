export { loadSettings } from './load-settings.ts';
export { settingsJsonSchema } from './schema.ts';
export type { LogLevel, Settings } from './settings.ts';
