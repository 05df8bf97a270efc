import { limitRequests } from '@belay/auth';
import {
  isStrongSecret,
  Launcher,
  Logger,
  liveHead,
  PlanCache,
  RunStore,
  SECRET_RULE,
  SecretGuard,
  SecretMask,
  TRIGGER_NAMES,
  type WorkflowKey,
  WorkflowStore,
  webhookSecretsFor,
  writeBounded,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import {
  BelayError,
  chooseWebhook,
  type EventAddress,
  isJsonObject,
  type Json,
  type Plan,
  type WebhookTrigger,
} from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Events } from '../events/events.ts';
import { type DeliveryKeys, keysOfDelivery, keysOfInput, senderOfId } from './delivery-keys.ts';
import { type HookRequest, isForm, readBody } from './read-body.ts';
import { headerOf, type Verified, verifyRequest } from './signatures.ts';

const BODY = "The request's body";

export const webhookReceiptSchema = z
  .object({
    id: z
      .uuid()
      .nullable()
      .describe(
        "The run's id. Null if none starts: no trigger's `if` holds, it sends an event, or it is GitHub's ping.",
      ),
  })
  .meta({ id: 'WebhookReceipt' });

export type WebhookAnswer =
  | { readonly status: 202; readonly body: z.infer<typeof webhookReceiptSchema> }
  | { readonly status: 200; readonly body?: { readonly challenge: string } };

/** A request that one of the workflow's secrets has signed. */
interface Delivery extends Verified {
  readonly workflow: WorkflowKey;
  readonly revision: number;
  readonly plan: Plan;
  readonly request: HookRequest;
  /** The triggers whose secret signed it, in the document's order. */
  readonly hooks: readonly WebhookTrigger[];
  /** Those of all the workflow's webhooks. */
  readonly secrets: readonly string[];
  /** Parses the body when first called. */
  readonly body: () => Json;
}

/** Starts one run for each signed delivery, even if it is sent many times or with different unsigned headers. */
@Injectable()
export class Webhooks {
  /** Rejects when a webhook has had too many requests. */
  readonly #countRequest: (webhook: string) => Promise<void>;
  /** The faults already logged. Each is logged once, or anyone could flood the log by sending requests. */
  readonly #logged = new Set<string>();

  constructor(
    private readonly workflows: WorkflowStore,
    private readonly runs: RunStore,
    private readonly plans: PlanCache,
    private readonly launcher: Launcher,
    private readonly events: Events,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    this.#countRequest = limitRequests(settings.limits.requestsPerSecond, "This webhook's sender");
  }

  async receive(workflow: WorkflowKey, request: HookRequest): Promise<WebhookAnswer> {
    const delivery = await this.#verify(workflow, request);
    const { scheme } = delivery.signature;
    const challenge = scheme.name === 'slack' ? challengeOf(delivery.body()) : undefined;
    if (challenge !== undefined) return { status: 200, body: { challenge } };
    const id = await this.#accept(delivery);
    // Slack sends commands and interactions as forms. It shows the user an error for any status but 200, and takes a
    // body for a message or an instruction.
    return scheme.name === 'slack' && isForm(request.body, scheme) ? { status: 200 } : { status: 202, body: { id } };
  }

  /** Gives the id of the delivery's run, or null if it starts none. */
  async #accept(delivery: Delivery): Promise<string | null> {
    const { workflows, runs } = this;
    const { workflow, request, signature, plan } = delivery;
    const { namespace } = workflow;
    const plainKeys = keysOfDelivery(workflow, request, delivery, delivery.body);
    const variables = delivery.hooks.map(({ variable }) => variable);
    const sender =
      new Set(delivery.secrets).size > 1 ? await senderOfId(workflows, namespace, plainKeys, variables) : undefined;
    const keys = sender === undefined ? plainKeys : keysOfDelivery(workflow, request, delivery, delivery.body, sender);
    const run = { runId: keys.runId, namespace };
    // A repeat gets its first run's id without its input being checked again, since the workflow may have changed
    // since.
    const known = await this.#findRepeated(namespace, keys);
    if (known) return (await this.events.wasSent(namespace, known)) ? null : known;
    if (headerOf(request, 'x-github-event') === 'ping') return null;
    // The run exists already if a gateway died before it recorded the delivery.
    if (!(await runs.status(run))) {
      const body = delivery.body();
      // Refuses a body that nests too deeply, before anything walks it.
      writeBounded(body, BODY, Infinity);
      // The schemes with no timestamp sign the same bytes, so each could carry a replay of what GitHub once sent.
      if (!signature.timestamp) {
        if (isPing(body)) return null;
        const earlier = await workflows.findDelivery(namespace, keysOfInput(workflow, plan, body));
        if (earlier) return earlier;
      }
      const chosen = this.#chooseTrigger(delivery);
      if (!chosen) return null;
      if (chosen.event) {
        await this.#sendEvent(delivery, run.runId, chosen.event, chosen.input);
        await workflows.recordDelivery(run, keys.recorded);
        return null;
      }
      // The id is another run's if that one has the workflow's idempotency key.
      run.runId = await this.#launch(delivery, run.runId, chosen.trigger, chosen.input);
    }
    await workflows.recordDelivery(run, keys.recorded);
    return run.runId;
  }

  async #findRepeated(namespace: string, { sought, otherRunIds }: DeliveryKeys): Promise<string | null> {
    const known = await this.workflows.findDelivery(namespace, sought);
    if (known || otherRunIds.length === 0) return known;
    // Two deliveries with different signed ids may have one body. So a key of another signature counts only if it is
    // itself a run's id, which shows that a copy came with that signature alone.
    const other = await this.workflows.findDelivery(namespace, otherRunIds);
    return otherRunIds.find((runId) => runId === other) ?? null;
  }

  #chooseTrigger({ workflow, revision, hooks, secrets, body }: Delivery) {
    try {
      return chooseWebhook(hooks, body(), { now: Date.now(), maxSize: this.settings.limits.resultBytes });
    } catch (error) {
      if (!(error instanceof BelayError)) throw error;
      // Some senders show the reply to nobody, so the log has it too.
      const message = new SecretMask(secrets).text(error.message);
      this.#logOnce(workflow, message, JSON.stringify([workflow.namespace, workflow.id, revision]));
      throw new BelayError(error.code, message);
    }
  }

  async #launch({ workflow, secrets }: Delivery, runId: string, { job }: WebhookTrigger, input: Json): Promise<string> {
    const { namespace, id } = workflow;
    // Only new, correctly signed deliveries that start a run count against the rate limit. Otherwise anyone could use
    // it up with forged or replayed requests.
    await this.#countRequest(JSON.stringify([namespace, id]));
    // Secrets are looked for in the text that will be stored, so that the sender's escapes cannot hide one.
    new SecretGuard(secrets).check(BODY, writeBounded(input, "The run's input", Infinity));
    const name = TRIGGER_NAMES.webhook;
    const sender = { id: name, name, namespace, scopes: ['run'], roles: [], isOperator: false } as const;
    return (await this.launcher.launch(sender, { workflow: id, input, job: job ?? undefined, runId })).id;
  }

  async #sendEvent({ workflow, secrets }: Delivery, id: string, event: EventAddress, data: Json): Promise<void> {
    const { namespace } = workflow;
    await this.#countRequest(JSON.stringify([namespace, workflow.id]));
    new SecretGuard(secrets).check(BODY, writeBounded([event, data], "The event's data", Infinity));
    await this.events.accept({ id, namespace, ...event, data, isDelivery: true });
  }

  async #verify(workflow: WorkflowKey, request: HookRequest): Promise<Delivery> {
    const { workflows, plans } = this;
    const head = await liveHead(workflows, workflow);
    const plan = head && !head.triggersStopped ? await plans.read(workflow.namespace, head.planHash) : null;
    const hooks = plan?.triggers?.filter((trigger) => trigger.kind === 'webhook') ?? [];
    // A missing workflow and one with no webhook give the same error, so that an unauthenticated caller cannot discover
    // workflow ids.
    if (!head || !plan || hooks.length === 0)
      throw new BelayError('not_found', "There is no webhook here. Check the workflow's id, and ?namespace=.");
    const usable = hooks.flatMap((hook) => {
      const secret = this.#secretOf(workflow, plan, hook);
      return secret === null ? [] : [{ hook, secret }];
    });
    if (usable.length === 0)
      throw new BelayError('webhook_unavailable', "This webhook has no usable secret. The server's log says why.");
    const secrets = usable.map(({ secret }) => secret);
    const verified = verifyRequest(request, secrets, Date.now());
    let body: Json | undefined;
    return {
      ...verified,
      workflow,
      revision: head.revision,
      plan,
      request,
      hooks: usable.filter(({ secret }) => verified.signers.includes(secret)).map(({ hook }) => hook),
      secrets,
      body: () => (body ??= readBody(request, verified.signature.scheme)),
    };
  }

  #secretOf(workflow: WorkflowKey, plan: Plan, { variable }: WebhookTrigger): string | null {
    const { env } = process;
    const { settings } = this;
    const { namespace } = workflow;
    const isAllowed =
      plan.trusted === true || webhookSecretsFor(namespace, settings.allow.webhookSecrets).includes(variable);
    const secret = (Object.hasOwn(env, variable) && env[variable]) || '';
    if (isAllowed && isStrongSecret(secret)) return secret;
    const fault = secret === '' ? 'is not set in this process' : `must be ${SECRET_RULE}`;
    const message = `A webhook's secret, ${variable}, ${isAllowed ? fault : `is not under allow.webhook_secrets for the namespace ${namespace}`}`;
    this.#logOnce(workflow, message);
    return null;
  }

  #logOnce({ namespace, id }: WorkflowKey, message: string, subject = message): void {
    if (!this.#logged.has(subject)) this.logger.warn({ namespace, workflow_id: id }, message);
    this.#logged.add(subject);
  }
}

/** What Slack wants sent back when it checks the address of an event subscription. */
function challengeOf(body: Json): string | undefined {
  const isCheck = isJsonObject(body) && body.type === 'url_verification';
  return isCheck && typeof body.challenge === 'string' ? body.challenge : undefined;
}

/** Recognises GitHub's ping by its body. The event header is not signed, so a replayed ping could leave it out. */
function isPing(input: Json): boolean {
  return isJsonObject(input) && typeof input.zen === 'string' && typeof input.hook_id === 'number';
}
