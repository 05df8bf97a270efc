import { storedCallers } from '@belay/engine';
import type { JsonObject } from '@belay/workflow-model';
import {
  BelayError,
  didYouMean,
  isJsonObject,
  type Json,
  type Plan,
  schemaFault,
  splitJob,
} from '@belay/workflow-model';
import { v7 as timeOrderedUuid } from 'uuid';
import { hasScope, type Principal, requireScope } from '../access/principal.ts';
import { type AgentMessage, stepArgumentsOf } from '../agents/relayed-task.ts';
import { writeBounded } from '../json-value.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { NewRun } from '../ports/run-store.ts';
import type { ReceivedHandoff } from '../ports/signing.ts';
import type { Telemetry } from '../ports/telemetry.ts';
import type { Launcher } from '../runs/launcher.ts';
import { keysOfRun } from '../runs/run-keys.ts';
import type { SecretGuard } from '../secrets.ts';
import type { CallableWorkflow, CallableWorkflows } from '../workflows/callable-workflows.ts';
import { HANDOFF_PLAN, QUESTION_PLAN, relayPlan, skillPlan } from './built-in-plans.ts';
import { checkSkillRequest, isSkillName, SKILLS } from './catalogue.ts';

interface SkillRunOptions {
  readonly plans: PlanCache;
  readonly launcher: Launcher;
  readonly callables: CallableWorkflows;
  readonly secrets: SecretGuard;
  readonly inputBytes: number;
  readonly telemetry: Telemetry;
}

/** Checks a request for a skill, and gives the run that would carry it out. It starts nothing. */
export class SkillRuns {
  readonly #options: SkillRunOptions;

  constructor(options: SkillRunOptions) {
    this.#options = options;
  }

  async forSkill(principal: Principal, skill: string, given: Json): Promise<NewRun> {
    const input = given ?? {};
    if (isSkillName(skill)) {
      checkSkillRequest(principal, skill, input);
      // Which agents `introspect` lists depends on the caller.
      const access = skill === 'introspect' && { roles: principal.roles, mayRun: hasScope(principal, 'run') };
      return this.#builtIn(principal, skillPlan(skill), { input, by: principal.name, ...access });
    }
    const callable = await this.#options.callables.byToolName(principal, skill);
    if (!callable) throw await this.#unknownSkill(principal, skill);
    if (!isJsonObject(input)) throw new BelayError('invalid_input', `The input of ${skill} must be an object.`);
    return this.forWorkflow(principal, callable, input);
  }

  async forWorkflow(principal: Principal, callable: CallableWorkflow, input: JsonObject): Promise<NewRun> {
    const request = { workflow: callable.id, ...splitJob(input, callable.takesJob) };
    return (await this.#options.launcher.prepare(principal, request, timeOrderedUuid())).run;
  }

  /** The caller's right to use the agent is checked already. `context` is the context's id at that agent. */
  async forAgent(
    principal: Principal,
    agent: string,
    { parts, metadata, request }: AgentMessage,
    context: string,
  ): Promise<NewRun> {
    const { inputBytes } = this.#options;
    writeBounded(parts, 'The message', inputBytes);
    const plan = relayPlan(agent);
    const input = {
      ...stepArgumentsOf(parts),
      parts,
      ...(metadata && { metadata }),
      ...(request && { request }),
      context_id: context,
    };
    // The input holds the text and the data twice, and the metadata beside them.
    const run = await this.#builtIn(principal, plan, input, 3 * inputBytes);
    return { ...run, keys: keysOfRun(plan, input, run, { agent }) };
  }

  forQuestion(principal: Principal): Promise<NewRun> {
    requireScope(principal, 'read', 'run', 'write');
    return this.#builtIn(principal, QUESTION_PLAN, {});
  }

  /** `given` is a work item's `{prompt, data, schema}`, or else a step's context. */
  forHandoff({ principal, issuer, fromAgent, toAgent, workItemId }: ReceivedHandoff, given: Json): Promise<NewRun> {
    requireScope(principal, 'run');
    const isItem = isJsonObject(given) && typeof given.prompt === 'string' && 'data' in given && 'schema' in given;
    const fields = isJsonObject(given) ? given : {};
    const usual = `${fromAgent} at ${issuer} has handed this work over, and waits for the answer.`;
    const prompt = typeof fields.prompt === 'string' ? fields.prompt : usual;
    const schema = (isItem && fields.schema) || {};
    const fault = isJsonObject(schema) ? schemaFault(schema) : 'it is not an object';
    if (fault !== undefined) throw new BelayError('invalid_input', `The handoff's schema cannot be used: ${fault}`);
    const handoff = { issuer, fromAgent, toAgent, workItemId };
    return this.#builtIn(principal, HANDOFF_PLAN, {
      prompt,
      data: isItem ? (fields.data ?? null) : given,
      schema,
      handoff,
    });
  }

  /** Only a caller who may list the workflows is told of their names. */
  async #unknownSkill(principal: Principal, skill: string): Promise<BelayError> {
    const names = Object.keys(SKILLS);
    const callables = hasScope(principal, 'read') ? await this.#options.callables.all(principal) : [];
    const near = didYouMean(skill, [...names, ...callables.map(({ toolName }) => toolName)]);
    const hint = near ?? `There are ${names.join(', ')}, and run_<id> for each workflow.`;
    return new BelayError(
      'invalid_request',
      `There is no skill called ${JSON.stringify(skill.slice(0, 100))}. ${hint}`,
    );
  }

  async #builtIn(
    { namespace, name, id, roles }: Principal,
    plan: Plan,
    value: Json,
    inputBytes = this.#options.inputBytes,
  ): Promise<NewRun> {
    const { plans, secrets } = this.#options;
    const input = writeBounded(value, "The skill's input", inputBytes);
    secrets.check("The skill's input", input);
    const planHash = await plans.save(namespace, plan, '');
    const runId = timeOrderedUuid();
    const cause = {
      startedBy: name,
      startedById: id,
      callers: storedCallers({ name, roles }),
      traceparent: this.#options.telemetry.currentTrace(),
    };
    return { runId, namespace, workflowId: plan.id, revision: null, planHash, job: null, input, ...cause };
  }
}
