import type { Infrastructure, OpenRequests } from '@belay/platform';
import type { Offerings, PushConfigs, TaskCaller, TaskInbox, Tasks } from '@belay/runtime';
import type { FastifyReply } from 'fastify';

export interface Agent {
  readonly infrastructure: Infrastructure;
  readonly openRequests: OpenRequests;
  readonly tasks: Tasks;
  readonly inbox: TaskInbox;
  readonly pushConfigs: PushConfigs;
  readonly offerings: Offerings;
}

/** One request whose caller is known. */
export interface Exchange extends Agent {
  readonly caller: TaskCaller;
  readonly reply: FastifyReply;
  /** The A2A version that it asks for. */
  readonly version: string;
}

export const OLD_VERSION = '0.3';
