export { Authenticator, bearerOf } from './authenticator.ts';
