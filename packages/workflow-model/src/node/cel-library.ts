import { createRequire } from 'node:module';
import type * as cel from '@marcbachmann/cel-js';

let library: typeof cel | undefined;

/** Loading the library takes over 10 ms, which a process that meets no expression need not spend. */
export function loadLibrary(): Pick<typeof cel, 'Environment' | 'ParseError'> {
  const loaded: typeof cel = library ?? createRequire(import.meta.url)('@marcbachmann/cel-js');
  library = loaded;
  return loaded;
}
