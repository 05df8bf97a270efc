export type { Messaging } from './messaging.ts';
export { openMessaging } from './open-messaging.ts';
export { ownWorkerFirst } from './own-worker-first.ts';
export { soloMessaging } from './solo-messaging.ts';
