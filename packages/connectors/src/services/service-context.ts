import type { Deadlines } from '../deadlines.ts';
import type { HttpClient } from '../http/http-client.ts';

export interface ServiceContext {
  readonly name: string;
  readonly resultBytes: number;
  readonly deadlines: Deadlines;
  readonly client: HttpClient;
}
