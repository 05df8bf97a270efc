import type { Deadlines } from '../deadlines.ts';

export interface ServiceContext {
  readonly name: string;
  readonly resultBytes: number;
  readonly deadlines: Deadlines;
}
