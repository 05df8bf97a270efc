export { Authenticator, bearerOf } from './authenticator.ts';
export { HandoffVerifier, type ReceivedHandoff } from './handoff-verifier.ts';
export { SigningKeys } from './signing-keys.ts';
