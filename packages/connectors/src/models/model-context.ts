import type { ModelSettings } from '@belay/runtime';
import type { Deadlines } from '../deadlines.ts';
import type { HttpClient } from '../http/http-client.ts';

export interface ModelContext {
  readonly settings: ModelSettings;
  readonly resultBytes: number;
  readonly deadlines: Deadlines;
  readonly client: HttpClient;
}
