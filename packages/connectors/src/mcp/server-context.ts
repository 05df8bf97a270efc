import type { Logger } from '@belay/runtime';
import type { ProcessGroups } from './stdio/process-groups.ts';

export interface ServerContext {
  readonly name: string;
  readonly resultBytes: number;
  readonly logger: Logger;
  readonly groups: ProcessGroups;
}
