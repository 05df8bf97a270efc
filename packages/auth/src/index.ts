export { Authenticator, bearerOf } from './authenticator.ts';
export { Encryption } from './encryption.ts';
export { HandoffVerifier } from './handoff-verifier.ts';
export { limitRequests } from './request-rate.ts';
export { SigningKeys } from './signing-keys.ts';
