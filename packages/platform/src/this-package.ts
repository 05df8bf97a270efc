import { readFileSync } from 'node:fs';

/** The checkout or the installed package. This file lies three folders down, as source, compiled and bundled. */
export const PACKAGE_ROOT = new URL('../../../', import.meta.url);

export const { version: VERSION }: { version: string } = JSON.parse(
  readFileSync(new URL('package.json', PACKAGE_ROOT), 'utf8'),
);
