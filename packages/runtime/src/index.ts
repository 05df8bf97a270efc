export type * from './ports/connector.ts';
export type * from './ports/logger.ts';
