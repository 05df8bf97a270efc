export const HOW_TO_MAKE_A_KEY = 'Make one with: openssl rand -hex 32';

/** The keys of a comma-separated list, or null unless each is 32 bytes in hex or base64. */
export function readEncryptionKeys(list: string): Uint8Array[] | null {
  const keys = list.split(',').map((written) => {
    const text = written.trim();
    if (/^[\da-f]{64}$/i.test(text)) return Buffer.from(text, 'hex');
    return /^[\w+/-]{43}=?$/.test(text) ? Buffer.from(text, 'base64') : null;
  });
  return keys.every((key) => key !== null) ? keys : null;
}
