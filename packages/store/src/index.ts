export { openStore, type PostgresStore } from './open-store.ts';
