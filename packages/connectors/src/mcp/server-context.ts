import type { ListChange, Logger, ServerNotice } from '@belay/runtime';
import { type JsonObject, weigh } from '@belay/workflow-model';
import type { HostGuard } from '../http/http-client.ts';
import type { Intake } from '../intake.ts';
import type { Bearer } from '../oauth/bearer.ts';
import type { ProcessGroups } from './stdio/process-groups.ts';

const NOTICES = new Set(['notifications/resources/updated', 'notifications/message']);
/** Every process hears each notice, so a larger one is dropped. */
const LARGEST_NOTICE = 65_536;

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
  /** Present for a server that has `oauth`. */
  readonly bearer?: Bearer | undefined;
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

/**
 * Passes on a resource's update or a log message. Only a caller's own connection has its log passed on, since that of a
 * shared one tells of everybody's calls.
 */
export function announceNotice({ name, owner, onListChanged }: ServerContext, method: string, params: unknown): void {
  if (!owner || !NOTICES.has(method)) return;
  const fields: JsonObject = JSON.parse(JSON.stringify(params ?? {}));
  if (weigh(fields) > LARGEST_NOTICE) return;
  const { uri, level = null, logger, data = null } = fields;
  const tell = (notice: ServerNotice) => onListChanged?.({ ...owner, server: name, notice });
  if (method === 'notifications/resources/updated' && typeof uri === 'string') tell({ method, params: { uri } });
  if (method === 'notifications/message' && owner.caller !== undefined)
    tell({ method, params: { level, data, ...(typeof logger === 'string' && { logger }) } });
}
