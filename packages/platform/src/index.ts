export { SigningKeys } from '@belay/auth';
export { createLogger } from './logs/create-logger.ts';
export { Public } from './nest/access.ts';
export { Infrastructure } from './nest/infrastructure.ts';
export { type App, type RunningApps, routeNestLogs, startApps } from './nest/start-apps.ts';
export * from './settings/index.ts';
