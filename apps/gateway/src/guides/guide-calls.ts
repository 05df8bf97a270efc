import { digestOf, policiesOf } from '@belay/engine';
import {
  Idempotency,
  isRefusal,
  keyOfRun,
  Launcher,
  type Principal,
  RunStore,
  RunWatcher,
  requireScope,
  writeBounded,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, type JsonObject, planGuideCall, rulesOfGates, type ServedTool } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { CallableTools } from './callable-tools.ts';
import { callToJoin, catchUp, type GuideCall, orderProblem, requireRoom, withCall, withHeld } from './guide-session.ts';
import { GuideSessions } from './guide-sessions.ts';
import type { PublishedGuide } from './published-guides.ts';

export interface GuideCallRequest {
  readonly published: PublishedGuide;
  /** The tool's name as the guide spells it. */
  readonly tool: string;
  readonly values: JsonObject;
  /** Refuses a call that is out of order. */
  readonly strict: boolean;
  readonly idempotencyKey?: string | undefined;
}

export interface AdmittedCall extends GuideCall {
  /**
   * It is among the session's held calls, so a call with the same tool and arguments would join it rather than start a
   * new run.
   */
  readonly held: boolean;
  /** The request repeated an earlier call, and these fields describe that earlier call. */
  readonly joined: boolean;
}

/** An outside assistant's calls to a guide's tools. Each is a run of its own, checked against the caller's earlier ones. */
@Injectable()
export class GuideCalls {
  constructor(
    private readonly sessions: GuideSessions,
    private readonly store: RunStore,
    private readonly tools: CallableTools,
    private readonly launcher: Launcher,
    readonly watcher: RunWatcher,
    private readonly idempotency: Idempotency,
    private readonly settings: Settings,
  ) {}

  /**
   * Starts the call's run, or finds the held call that this one repeats. Afterwards call `collect` if the caller gets
   * the result, and `hold` if not.
   */
  async admit(principal: Principal, request: GuideCallRequest): Promise<AdmittedCall> {
    requireScope(principal, 'run');
    const { idempotency, settings } = this;
    const { published, tool, values, idempotencyKey } = request;
    writeBounded(values, "The call's arguments", settings.limits.inputBytes);
    const digest = digestOf([tool, values]);
    return idempotency.once<AdmittedCall>(principal, idempotencyKey, {
      request: ['guide call', published.id, digest],
      carryOut: (runId) => this.#admit(principal, request, { runId, tool, digest, warning: null, at: Date.now() }),
      recover: async (runId) => {
        const call = { runId, tool, digest, warning: null, at: Date.now(), held: false, joined: false };
        return (await this.#exists(principal, runId)) ? call : undefined;
      },
    });
  }

  /** Finds the held call that a client is returning to with its user's answers. It starts no run. */
  async resume(principal: Principal, id: string, runId: string): Promise<AdmittedCall> {
    const call = await this.sessions.findHeld(principal, id, { runId });
    if (call) return { ...call, held: true, joined: false };
    throw new BelayError(
      'not_found',
      `You have no held call with the run ${runId}. Its result may have been collected.`,
    );
  }

  /** Remembers a call whose result the caller did not get, so that repeating it joins the same run. */
  async hold(principal: Principal, id: string, admitted: AdmittedCall): Promise<void> {
    if (admitted.held) return;
    const { runId, tool, digest, warning, at } = admitted;
    const call = { runId, tool, digest, warning, at };
    await this.sessions.update(principal, id, (session) => withHeld(session, call));
  }

  /** Forgets a held call once the caller has its result. From then on, the same arguments make a new call. */
  async collect(principal: Principal, id: string, { runId }: AdmittedCall): Promise<void> {
    await this.sessions.removeHeld(principal, id, runId);
  }

  /**
   * The call is recorded in the session before its run is created. If replicas race on the same held call, they thus
   * agree on one run id.
   */
  async #admit(principal: Principal, request: GuideCallRequest, fresh: GuideCall): Promise<AdmittedCall> {
    const { sessions, tools } = this;
    const { published, values, strict } = request;
    const { id, guide } = published;
    const { digest } = fresh;
    // Look for a held call before checking the tool, so that a result can be collected even while the tool's server is
    // down.
    const earlier = await sessions.findHeld(principal, id, { digest });
    if (earlier && (await this.#exists(principal, earlier.runId))) return { ...earlier, held: true, joined: true };

    const tool = await tools.check(principal.namespace, guide, request.tool, values);
    let isPastGuideGate = false;
    // The worker enforces the policies. Knowing of an approval here holds the call from the start, so a repeat joins it.
    const target = { kind: 'tool', server: tool.server, tool: tool.tool } as const;
    const judged = { target, arguments: values, callers: [principal], namespace: principal.namespace };
    const isAsked = policiesOf(this.settings)?.judge({ ...judged, schema: tool.inputSchema }).approvals !== undefined;
    const admitted = await sessions.decide<AdmittedCall>(principal, id, async (before, statuses) => {
      const session = catchUp(before, published, statuses, fresh.at);
      const repeated = callToJoin({ ...before, held: session.held }, digest, statuses);
      if (repeated)
        return { session: before, result: { ...repeated, held: session.held.includes(repeated), joined: true } };
      // The same call may have been made, and have overflowed, while the tool was being checked.
      const overflowed = await sessions.findOverflow(principal, id, { digest });
      if (overflowed) return { session: before, result: { ...overflowed, held: true, joined: true } };

      const call = { ...fresh, warning: orderProblem(session, guide, tool.name) };
      if (strict && call.warning) throw new BelayError('out_of_order', `${call.warning} The call was not made.`);
      const held = isAsked || tool.gated || (Boolean(guide.settings.requires_approval) && !session.started);
      isPastGuideGate = session.started;
      if (held) requireRoom(session, statuses);
      const noted = withCall(session, call);
      return { session: held ? withHeld(noted, call) : noted, result: { ...call, held, joined: false } };
    });
    const ofGuide = admitted.held && !isPastGuideGate && rulesOfGates(guide.settings.requires_approval).approvals;
    const rules = ofGuide && { approvals: [...(tool.approvals ?? []), ...ofGuide] };
    const gated = admitted.held && (!isAsked || tool.gated || Boolean(guide.settings.requires_approval));
    await this.#launch(principal, request, { ...tool, gated, ...rules }, admitted.runId);
    return admitted;
  }

  async #launch(principal: Principal, { published, values }: GuideCallRequest, tool: ServedTool, runId: string) {
    const { launcher, sessions } = this;
    const { id, guide } = published;
    const ofCaller = this.settings.servers.get(tool.server)?.perRun && ({ callerConnections: true } as const);
    const build = async () => ({ plan: { ...planGuideCall(guide, tool), id, ...ofCaller }, warnings: [] });
    try {
      await launcher.launch(principal, {
        workflow: id,
        input: values,
        planOverride: { as: 'guide call', build },
        runId,
      });
    } catch (error) {
      // Remove the call from the session only if its run surely does not exist. After any error but a refusal, it may.
      if (!isRefusal(error) || (await this.#exists(principal, runId))) throw error;
      const isOther = (call: Pick<GuideCall, 'runId'>) => call.runId !== runId;
      await sessions.update(principal, id, (session) => ({
        ...session,
        recent: session.recent.filter(isOther),
        held: session.held.filter(isOther),
      }));
      throw error;
    }
  }

  async #exists(principal: Principal, runId: string): Promise<boolean> {
    return (await this.store.status(keyOfRun(principal, runId))) !== null;
  }
}
