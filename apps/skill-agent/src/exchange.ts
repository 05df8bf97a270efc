import { OpenRequests, Problems, PublicUrl } from '@belay/platform';
import { CallableWorkflows, KeyRing, SecretMask, ServedAgents } from '@belay/runtime';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { PushConfigs } from './tasks/push-configs.ts';
import { TaskInbox } from './tasks/task-inbox.ts';
import { type TaskCaller, Tasks } from './tasks/tasks.ts';

/** What the handlers of the A2A methods work with. */
@Injectable()
export class Agent {
  constructor(
    readonly tasks: Tasks,
    readonly inbox: TaskInbox,
    readonly pushConfigs: PushConfigs,
    readonly callables: CallableWorkflows,
    readonly served: ServedAgents,
    readonly openRequests: OpenRequests,
    readonly keyRing: KeyRing,
    readonly publicUrl: PublicUrl,
    readonly secrets: SecretMask,
    readonly problems: Problems,
  ) {}
}

/** One request whose caller is known. */
export interface Exchange {
  readonly agent: Agent;
  readonly caller: TaskCaller;
  readonly reply: FastifyReply;
  /** The A2A version that it asks for. */
  readonly version: string;
}

export const OLD_VERSION = '0.3';
