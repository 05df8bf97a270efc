export type * from './ports/connector.ts';
export type * from './ports/logger.ts';
export type * from './ports/server-settings.ts';
export type * from './ports/tools.ts';
