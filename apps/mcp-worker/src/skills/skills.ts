import type { CaseSettings, TestReport } from '@belay/cases';
import {
  type CallableWorkflows,
  caseSettingsOf,
  type DocumentWork,
  describeSkills,
  FORMATS,
  hashOfPlan,
  type Principal,
  type Registry,
  type ServedAgents,
  type Servers,
  SKILLS,
  type SkillName,
  type SkillResult,
  type ToolDescription,
  type WorkflowChecker,
} from '@belay/runtime';
import { BelayError, type DocumentLimits, type Json, weigh } from '@belay/workflow-model';
import { type Author, generateWorkflow } from './generate.ts';

/** Long enough for a server that is only now being started. */
const SERVER_WAIT_MS = 10_000;

export interface SkillServices {
  readonly checker: WorkflowChecker;
  readonly registry: Registry;
  readonly callables: CallableWorkflows;
  readonly servers: Servers;
  readonly agents: ServedAgents;
  readonly documents: DocumentWork;
  readonly settings: CaseSettings & { readonly limits: { readonly document: DocumentLimits } };
}

export interface SkillCall extends SkillServices, Pick<Author, 'ask'> {
  readonly principal: Principal;
  /** The same when the call is repeated after a crash. */
  readonly idempotencyKey: string;
  readonly signal: AbortSignal;
}

/** What each skill does, on the use cases that the API and the command line use. */
export const SKILL_WORK: { [Skill in SkillName]: (input: Json, call: SkillCall) => Promise<SkillResult<Skill>> } = {
  async introspect(_, call) {
    const specifications = (await call.callables.all(call.principal)).map((callable) => {
      const { id, toolName, name, description, revision, inputSchema } = callable;
      return { specificationId: id, skill: toolName, name, description, revision, inputSchema };
    });
    const servers = (await serversWithTools(call)).map(({ tools, ...server }) => ({
      ...server,
      tools: tools.map(({ name }) => name),
    }));
    return {
      skills: describeSkills(),
      formats: FORMATS,
      specifications,
      servers,
      agents: await call.agents.list(call.principal),
    };
  },

  async generate(input, call) {
    const { checker, principal, ask } = call;
    const tools = new Map((await serversWithTools(call)).map((server) => [server.name, server.tools]));
    const check = (source: string) => checker.validate(principal, { source });
    return generateWorkflow(SKILLS.generate.input.parse(input), tools, { ask, check });
  },

  async build(input, { checker, principal }) {
    const { plan, source, errors, warnings, advice } = await checker.build(principal, SKILLS.build.input.parse(input));
    return {
      valid: plan !== null,
      errors,
      warnings,
      ...(advice && { advice }),
      plan_hash: plan && hashOfPlan(plan, source),
    };
  },

  async test(input, call) {
    const { source, workflow_id: id = '', cases } = SKILLS.test.input.parse(input);
    return testWorkflow(source ?? (await call.registry.get(call.principal, id)).source, cases, call);
  },

  async commit(input, call) {
    const { registry, principal, signal, idempotencyKey } = call;
    const { source, cases = [] } = SKILLS.commit.input.parse(input);
    if (cases.length > 0) {
      const report = await testWorkflow(source, cases, call);
      const failures = report.cases
        .filter(({ passed }) => !passed)
        .map(({ name, problems }) => `${name}: ${problems.map(({ message }) => message).join(' ')}`);
      const summary = `Nothing was published, since ${report.failed} of ${report.cases.length} cases failed.`;
      if (report.failed > 0) throw new BelayError('cases_failed', [summary, ...failures].join('\n'));
    }
    signal.throwIfAborted();
    const { id, revision } = (await registry.publish(principal, { source }, undefined, { idempotencyKey })).workflow;
    return { id, revision };
  },

  async upgrade(input, { documents, principal, settings, signal }) {
    const { source } = SKILLS.upgrade.input.parse(input);
    const job = { source, limits: settings.limits.document };
    const { errors, ...upgrade } = await documents.runInThread(principal.namespace, 'upgrade', job, {
      size: source.length,
      signal,
    });
    if (errors.length === 0 || upgrade.changes.length > 0) return { ...upgrade, errors };
    throw new BelayError('invalid_workflow', 'The workflow has errors that an upgrade cannot mend.', {
      diagnostics: errors,
    });
  },
};

/** Even a short test may loop, or build a huge value in one step, so tests always get a thread. */
function testWorkflow(source: string, cases: Json, call: SkillCall): Promise<TestReport> {
  const { documents, principal, settings, signal } = call;
  const job = { source, cases, settings: caseSettingsOf(settings) };
  return documents.runInThread(principal.namespace, 'test', job, { size: source.length + weigh(cases), signal });
}

async function serversWithTools({ servers, principal }: SkillCall) {
  const listed = await servers.list(principal, SERVER_WAIT_MS);
  return Promise.all(
    listed.map(async (server) => {
      const none: readonly ToolDescription[] = [];
      return {
        ...server,
        tools: server.status === 'up' ? await servers.tools(principal, server.name).catch(() => none) : none,
      };
    }),
  );
}
