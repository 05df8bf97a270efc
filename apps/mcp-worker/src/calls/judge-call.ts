// Where policies meet calls. Every call of every run is prepared through `prepareUnderPolicies`.
import { callersOf, type JudgedCall, type Policies, type PrepareCall, type SendCall, withVerdict } from '@belay/engine';
import type { PreparedCall, Unprepared } from '@belay/runtime';
import { type CallTarget, messageOf } from '@belay/workflow-model';
import type { Sender, WorkerContext } from '../worker-context.ts';
import { idempotencyKeyOf } from './send-call.ts';

type Prepared = PreparedCall | Unprepared;

/** Prepares a call with `connect`, and adds the policies' verdict on the arguments that the tool will get. */
export async function prepareUnderPolicies(
  context: WorkerContext,
  policies: Policies,
  sender: Sender,
  command: PrepareCall,
  connect: () => Promise<Prepared>,
): Promise<Prepared> {
  const { target, typed, isRepeat, isResumed } = command;
  // A poll, an answer to a server's question and the check of a typed result send no new call.
  if (isResumed || (typed && 'result' in typed)) return connect();
  if (!sender.claimed) throw new Error('Only the worker that drives a run knows its callers.');
  await readRoutes(context, policies, target);
  const call = { ...describe(context, sender, target, command), callers: callersOf(sender.claimed) };
  // A child's input is final only once its workflow's defaults are in it.
  const early = target.kind === 'workflow' ? {} : policies.judge(call);
  // A denied call contacts nothing. But if it may have been made before, the engine must learn whether it is repeatable.
  if (early.denied && !isRepeat) return unsendable(sender, early.denied, true);
  const prepared = await connect();
  if (prepared.kind !== 'prepared') return early.denied ? unsendable(sender, early.denied, false) : prepared;
  const [given, schema] = [call.arguments, prepared.schemas?.inputSchema];
  const final = prepared.finalArguments?.(given) ?? given;
  const isJudged = target.kind !== 'workflow' && !policies.dependsOnTypes(call, schema);
  const verdict = isJudged ? early : policies.judge({ ...call, arguments: final, schema });
  if (!verdict.denied && !verdict.approvals) return prepared;
  const denied = verdict.denied && { ...verdict.denied, message: sender.secrets.text(verdict.denied.message) };
  return { ...prepared, policy: withVerdict(prepared.policy, { ...verdict, denied }) };
}

/** The call that holds a run at its start. Sending it does nothing. */
export const START_CALL: PreparedCall = {
  kind: 'prepared',
  policy: { repeatable: true },
  send: async () => ({ kind: 'result', value: null }),
};

/**
 * A pooled call may wait long, and only the pool's worker has the tool's schema and variables. So that worker judges it
 * again before it sends it. If it now needs an approval that it has not had, it goes back to its run.
 */
export async function judgePooledCall(
  context: WorkerContext,
  policies: Policies,
  sender: Sender,
  { target, command }: { readonly target: CallTarget; readonly command: SendCall },
  prepared: Prepared,
): Promise<Prepared> {
  if (command.resume || prepared.kind !== 'prepared') return prepared;
  try {
    await readRoutes(context, policies, target);
    const call = describe(context, sender, target, command);
    if (!policies.covers(call)) return prepared;
    const run = await context.runs.get(sender);
    if (!run) return { kind: 'not_sent', message: 'The run is no longer stored.' };
    const schema = prepared.schemas?.inputSchema;
    const { denied, approvals } = policies.judge({ ...call, callers: callersOf(run), schema });
    if (denied) return { kind: 'refused', code: 'denied', ...denied };
    const missed = approvals?.find(({ policy = '' }) => !command.approvedUnder?.includes(policy));
    if (!missed) return prepared;
    return {
      kind: 'not_sent',
      message: `The pool's worker found that the policy "${missed.policy}" asks for an approval.`,
      approvals,
    };
  } catch (error) {
    return { kind: 'not_sent', message: messageOf(error) };
  }
}

function describe(
  { env }: WorkerContext,
  { runId, namespace, plan }: Sender,
  target: CallTarget,
  command: PrepareCall | SendCall,
): Omit<JudgedCall, 'callers'> {
  const idempotencyKey = idempotencyKeyOf(runId, command);
  return { target, arguments: command.arguments, envSlots: command.envSlots, idempotencyKey, namespace, plan, env };
}

/** Another method may make this call's request, and an OpenAPI document's routes are known only once it is read. */
async function readRoutes({ connector }: WorkerContext, { names }: Policies, target: CallTarget): Promise<void> {
  for (const server of names.unreadDocuments(target)) {
    const routes = await connector.routesOf?.(server);
    if (routes) names.learnRoutes(server, routes);
  }
}

function unsendable(sender: Sender, denial: { policy: string; message: string }, repeatable: boolean): PreparedCall {
  const denied = { ...denial, message: sender.secrets.text(denial.message) };
  return {
    kind: 'prepared',
    policy: { denied, repeatable },
    send: async () => ({ kind: 'refused', code: 'denied', message: denied.message }),
  };
}
