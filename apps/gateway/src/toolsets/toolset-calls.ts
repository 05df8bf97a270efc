import { policiesOf, storedCallers } from '@belay/engine';
import { Launcher, type NewRun, PlanCache, type Principal, SecretGuard, Telemetry } from '@belay/runtime';
import { Settings, type ToolsetSettings } from '@belay/settings';
import { BelayError, type JsonObject, schemaFault, schemaProblems, splitJob } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { HeldCalls, type PreparedCall } from './held-calls.ts';
import type { ToolsetTool } from './toolset-tools.ts';

interface ToolCall {
  readonly toolset: ToolsetSettings;
  /** Or why it cannot be called now. */
  readonly tool: ToolsetTool | BelayError;
  readonly values: JsonObject;
}

/** Checks the calls through toolsets, and makes up their runs. */
@Injectable()
export class ToolsetCalls {
  constructor(
    readonly held: HeldCalls,
    private readonly plans: PlanCache,
    private readonly launcher: Launcher,
    private readonly secrets: SecretGuard,
    private readonly telemetry: Telemetry,
    private readonly settings: Settings,
  ) {}

  async prepare(principal: Principal, call: ToolCall, runId: string, input: string): Promise<PreparedCall> {
    const { toolset, tool, values } = call;
    if (tool instanceof BelayError) throw tool;
    const { namespace } = principal;
    const { target, listed } = tool;
    const schema = listed.inputSchema;
    const labels = { toolset: toolset.name, tool: listed.name };
    let run: NewRun;
    let judged = values;
    if ('workflow' in tool) {
      const launch = { workflow: tool.workflow.id, ...splitJob(values, tool.workflow.takesJob), labels, isCall: true };
      run = (await this.launcher.prepare(principal, launch, runId)).run;
      judged = JSON.parse(run.input);
    } else {
      this.secrets.check("The call's arguments", input);
      run = {
        runId,
        namespace,
        workflowId: tool.plan.id,
        revision: null,
        planHash: await this.plans.save(namespace, tool.plan, ''),
        job: null,
        input,
        startedBy: principal.name,
        startedById: principal.id,
        callers: storedCallers(principal),
        traceparent: this.telemetry.currentTrace(),
        keys: { labels: JSON.stringify(labels), idempotencyKey: null, queue: null },
      };
    }
    const verdict = policiesOf(this.settings)?.judge({
      target,
      arguments: judged,
      callers: [principal],
      namespace,
      schema,
    });
    const gated = !verdict?.denied && (tool.gated || verdict?.approvals !== undefined);
    // A server checks its own arguments, but nobody should be asked to approve a call that it would refuse.
    const isChecked = 'plan' in tool && (gated || target.kind === 'a2a') && !schemaFault(schema);
    const problems = isChecked ? schemaProblems(schema, values, 'arguments') : [];
    if (problems.length > 0)
      throw new BelayError('invalid_input', `The call does not fit "${listed.name}": ${problems.join('; ')}.`);
    return { run, gated };
  }
}
