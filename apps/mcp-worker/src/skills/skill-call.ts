import { type CallOutcome, totalUsage, type Usage } from '@belay/engine';
import {
  CallableWorkflows,
  type CallingRun,
  type CallRequest,
  type Connector,
  DocumentWork,
  isRefusal,
  isSkillName,
  jsonValue,
  type PreparedCall,
  type Principal,
  Registry,
  readJson,
  ServedAgents,
  Servers,
  userOf,
  WorkflowChecker,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, isJsonObject, messageOf, type TurnRequest } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { describeDiagnostics } from './generate.ts';
import { SKILL_WORK, type SkillServices } from './skills.ts';

const argumentsSchema = z.object({
  input: jsonValue,
  by: z.string(),
  roles: z.array(z.string()).default([]),
  mayRun: z.boolean().default(false),
});

/** Carries a model turn's failure out of the skill that asked for the turn. */
class TurnFailed extends Error {
  readonly outcome: CallOutcome;

  constructor(outcome: CallOutcome) {
    super('A model turn failed.');
    this.outcome = outcome;
  }
}

/**
 * Calls to Belay's own skills. All are repeatable: only `commit` has an effect, and its idempotency key keeps that from
 * happening twice.
 */
@Injectable()
export class SkillCalls {
  readonly #services: SkillServices;

  constructor(
    checker: WorkflowChecker,
    registry: Registry,
    callables: CallableWorkflows,
    servers: Servers,
    settings: Settings,
    documents: DocumentWork,
    agents: ServedAgents,
  ) {
    this.#services = { checker, registry, callables, servers, settings, documents, agents };
  }

  /** A skill takes its model turns through `connector`. */
  prepare(skill: string, caller: CallingRun, connector: Connector): PreparedCall {
    const send = (request: CallRequest) => carryOut(skill, { connector, services: this.#services, caller, request });
    return { kind: 'prepared', policy: { repeatable: true }, send };
  }
}

interface Work {
  readonly connector: Connector;
  readonly services: SkillServices;
  readonly caller: CallingRun;
  readonly request: CallRequest;
}

async function carryOut(skill: string, work: Work): Promise<CallOutcome> {
  if (!isSkillName(skill))
    return { kind: 'refused', code: 'not_supported', message: `This worker has no skill "${skill}".` };
  const { services, caller, request } = work;
  const { idempotencyKey, signal } = request;
  const { input, by, roles, mayRun } = argumentsSchema.parse(request.arguments);
  // It is safe to grant these scopes. No user's workflow can call a skill, and the caller's own scopes were checked
  // before the run was created.
  const principal: Principal = {
    // The skills that list tools do so with the caller's own OAuth grants.
    id: caller.claimed && skill !== 'commit' ? userOf(caller.claimed) : 'skill',
    name: by,
    namespace: caller.namespace,
    scopes: skill === 'commit' ? ['read', 'write'] : mayRun ? ['read', 'run'] : ['read'],
    roles,
    isOperator: false,
  };
  let usage: Usage | undefined;
  const ask = async (instructions: string, prompt: string) => {
    const outcome = await takeTurn(work, instructions, prompt);
    if (outcome.usage) usage = totalUsage(usage, outcome.usage);
    return textOf(outcome);
  };
  try {
    const result = await SKILL_WORK[skill](input, { ...services, principal, idempotencyKey, signal, ask });
    return { kind: 'result', value: readJson(JSON.stringify(result)), usage };
  } catch (error) {
    return { ...outcomeOf(error), usage };
  }
}

async function takeTurn(
  { connector, caller, request }: Work,
  instructions: string,
  prompt: string,
): Promise<CallOutcome> {
  const prepared = await connector.prepare({ kind: 'model' }, caller, request.signal);
  if (prepared.kind !== 'prepared') return prepared;
  const limits = { max_turns: null, max_tokens: null, output_schema: null };
  const turn: TurnRequest = { model: null, instructions, prompt, tools: [], history: [], stream: false, ...limits };
  return prepared.send({ ...request, arguments: turn });
}

function textOf(outcome: CallOutcome): string {
  if (outcome.kind !== 'result' || !isJsonObject(outcome.value)) throw new TurnFailed(outcome);
  const { text, failure } = outcome.value;
  if (isJsonObject(failure) && typeof failure.code === 'string' && typeof failure.message === 'string')
    throw new BelayError(failure.code, failure.message);
  return typeof text === 'string' ? text : '';
}

function outcomeOf(error: unknown): CallOutcome {
  if (error instanceof TurnFailed) return error.outcome;
  if (!isRefusal(error)) return { kind: 'interrupted', message: messageOf(error) };
  const { code, message, diagnostics } = error;
  return { kind: 'error', code, message: [message, describeDiagnostics(diagnostics)].filter(Boolean).join('\n') };
}
