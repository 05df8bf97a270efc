import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tempDir } from './temp-dir.ts';

/** A self-signed certificate for these host names. `file` holds it, for whoever is to trust it. */
export async function createCertificate(...names: string[]): Promise<{ key: string; cert: string; file: string }> {
  const { generate } = await import('selfsigned');
  const { private: key, cert } = await generate([{ name: 'commonName', value: crypto.randomUUID() }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'subjectAltName', altNames: names.map((value) => ({ type: 2, value })) },
    ],
  });
  const file = join(await tempDir(), 'certificate.pem');
  await writeFile(file, cert);
  return { key, cert, file };
}
