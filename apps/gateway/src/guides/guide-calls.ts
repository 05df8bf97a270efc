import { policiesOf } from '@belay/engine';
import { isRefusal, keyOfRun, Launcher, type Principal, RunStore, requireScope } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, planGuideCall, rulesOfGates } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { type AdmittedCall, type CallRequest, HeldCalls, type PreparedCall } from '../toolsets/held-calls.ts';
import { CallableTools } from './callable-tools.ts';
import { catchUp, orderProblem, withCall } from './guide-session.ts';
import { GuideSessions } from './guide-sessions.ts';
import type { PublishedGuide } from './published-guides.ts';

export interface GuideCallRequest extends Omit<CallRequest, 'endpoint' | 'prepare' | 'withdraw'> {
  readonly published: PublishedGuide;
  /** Refuses a call that is out of order. */
  readonly strict: boolean;
}

/** An outside assistant's calls to a guide's tools. They are made and joined as a toolset's are, after a check of their order. */
@Injectable()
export class GuideCalls {
  constructor(
    readonly held: HeldCalls,
    private readonly sessions: GuideSessions,
    private readonly store: RunStore,
    private readonly tools: CallableTools,
    private readonly launcher: Launcher,
    private readonly settings: Settings,
  ) {}

  admit(principal: Principal, request: GuideCallRequest): Promise<AdmittedCall> {
    requireScope(principal, 'run');
    const { id } = request.published;
    return this.held.admit(principal, {
      ...request,
      endpoint: ['guide', id],
      prepare: (runId, _, digest) => this.#prepare(principal, request, runId, digest),
      withdraw: (runId) => this.#withdraw(principal, id, runId),
    });
  }

  /** The call takes its place in the session's order before its run is created, so that racing calls get one place each. */
  async #prepare(
    principal: Principal,
    { published, name, values, strict }: GuideCallRequest,
    newId: string,
    digest: string,
  ): Promise<PreparedCall> {
    const { id, guide } = published;
    const { namespace } = principal;
    const tool = await this.tools.check(principal, guide, name, values);
    const target = { kind: 'tool', server: tool.server, tool: tool.tool } as const;
    const judged = { target, arguments: values, callers: [principal], namespace, schema: tool.inputSchema };
    const isAsked = policiesOf(this.settings)?.judge(judged).approvals !== undefined;
    const at = Date.now();
    const { runId, warning, hasGuideGate } = await this.sessions.decide(principal, id, (before, statuses) => {
      const session = catchUp(before, published, statuses, at);
      const isFirst = Boolean(guide.settings.requires_approval) && !session.started;
      const isOneCall = isAsked || tool.gated || isFirst;
      // Racing repeats of a gated call share its place, and so its run.
      const same = session.recent.find(
        (call) => call.runId === newId || (isOneCall && call.digest === digest && !call.completed),
      );
      if (same) return { session: before, result: { ...same, hasGuideGate: isFirst } };
      const call = { runId: newId, tool: name, digest, warning: orderProblem(session, guide, tool.name), at };
      if (strict && call.warning) throw new BelayError('out_of_order', `${call.warning} The call was not made.`);
      return { session: withCall(session, call), result: { ...call, hasGuideGate: isFirst } };
    });
    const ofGuide = hasGuideGate && rulesOfGates(guide.settings.requires_approval).approvals;
    const rules = ofGuide && { approvals: [...(tool.approvals ?? []), ...ofGuide] };
    const served = { ...tool, gated: tool.gated || hasGuideGate, ...rules };
    const ofCaller = this.settings.servers.get(tool.server)?.perRun && ({ callerConnections: true } as const);
    const build = async () => ({ plan: { ...planGuideCall(guide, served), id, ...ofCaller }, warnings: [] });
    try {
      const launch = { workflow: id, input: values, planOverride: { as: 'guide call', build }, runId };
      const { run } = await this.launcher.prepare(principal, launch, runId);
      return { run, gated: isAsked || served.gated, warning };
    } catch (error) {
      if (isRefusal(error)) await this.#withdraw(principal, id, runId);
      throw error;
    }
  }

  async #withdraw(principal: Principal, id: string, runId: string): Promise<void> {
    // A racing repeat may have created the run.
    if (await this.store.status(keyOfRun(principal, runId))) return;
    await this.sessions.update(principal, id, (session) => ({
      ...session,
      recent: session.recent.filter((call) => call.runId !== runId),
    }));
  }
}
