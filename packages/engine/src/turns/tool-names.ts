import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** What every provider accepts, so that a name does not depend on the model. */
const LEGAL = /^[A-Za-z_][\w-]{0,63}$/;
const LONGEST_STEM = 55;

/**
 * A name that has to change ends in a digest of what it stands for, not in a count. It then stays the same from turn
 * to turn, whatever other tools come and go.
 */
export function toolName(wanted: string, identity: string, isTaken: (name: string) => boolean): string {
  // The SDKs look names up in plain objects, which already have some.
  if (LEGAL.test(wanted) && !(wanted in Object.prototype) && !isTaken(wanted)) return wanted;
  const stem = wanted.replace(/[^\w-]+/g, '_').replace(/^(?![A-Za-z_])/, '_');
  return `${stem.slice(0, LONGEST_STEM)}_${bytesToHex(sha256(utf8ToBytes(identity))).slice(0, 8)}`;
}

/** A model may call a name that it made up, and a provider refuses a conversation that holds an illegal one. */
export function legalName(called: string): string {
  return toolName(called, called, () => false);
}
