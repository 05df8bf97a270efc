import type { ListChange, Logger } from '@belay/runtime';
import type { HostGuard } from '../http/http-client.ts';
import type { Intake } from '../intake.ts';
import type { ProcessGroups } from './stdio/process-groups.ts';

export interface ServerContext {
  readonly name: string;
  /** For messages, such as `mcp_servers.crm in belay.yaml`. */
  readonly definedAt: string;
  readonly unsentStatuses?: readonly number[] | undefined;
  /** Set for a `per_run` server, whose connections are never replaced. */
  readonly keepsRunState?: boolean | undefined;
  readonly onListChanged?: ((change: ListChange) => void) | undefined;
  /** Whose connection it is. Only one that has an owner announces changes: a run's own concerns nobody else. */
  readonly owner?: Pick<ListChange, 'namespace' | 'caller'>;
  /** Present for a server that an untrusted workflow defines. */
  readonly guard?: HostGuard;
  /** Belay's version, which is sent to servers in the handshake. */
  readonly version: string;
  readonly resultBytes: number;
  readonly logger: Logger;
  readonly groups: ProcessGroups;
  readonly intake: Intake;
}

export function announceChange({ name, owner, onListChanged }: ServerContext, list: ListChange['list']): void {
  if (owner) onListChanged?.({ ...owner, server: name, list });
}
