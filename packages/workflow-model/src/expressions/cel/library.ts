import { Environment, ParseError } from '@marcbachmann/cel-js';

/** The command's bundle has `node/cel-library.ts` in the place of this file, which loads the library on first use. */
export function loadLibrary() {
  return { Environment, ParseError };
}
