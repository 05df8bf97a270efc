export type { Messaging } from './messaging.ts';
export { openMessaging } from './open-messaging.ts';
export { soloMessaging } from './solo-messaging.ts';
