export { Authenticator, bearerOf } from './authenticator.ts';
export { HandoffVerifier } from './handoff-verifier.ts';
export { SigningKeys } from './signing-keys.ts';
