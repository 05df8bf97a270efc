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
  TRIGGER_NAMES,
  type WorkflowKey,
  WorkflowStore,
  webhookSecretsFor,
  writeBounded,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, isJsonObject, type Json, type Plan, type WebhookTrigger } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { headerOf, keysOfDelivery, keysOfInput, type SignedRequest, verifyDelivery } from './verify-delivery.ts';

const BODY = "The request's body";

export const webhookReceiptSchema = z
  .object({
    id: z.uuid().nullable().describe("The run's id. Null for GitHub's ping, which starts none."),
  })
  .meta({ id: 'WebhookReceipt' });

export type WebhookReceipt = z.infer<typeof webhookReceiptSchema>;

/** Starts one run for each signed delivery, even if it is sent many times or with different unsigned headers. */
@Injectable()
export class Webhooks {
  /** Rejects when a webhook has had too many requests. */
  readonly #countRequest: (webhook: string) => Promise<void>;
  /** The messages already logged. Each is logged once, or anyone could flood the log by sending requests. */
  readonly #logged = new Set<string>();

  constructor(
    private readonly workflows: WorkflowStore,
    private readonly runs: RunStore,
    private readonly plans: PlanCache,
    private readonly launcher: Launcher,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    this.#countRequest = limitRequests(settings.limits.requestsPerSecond, "This webhook's sender");
  }

  /** `readInput` is called only once the signature has passed. */
  async receive(workflow: WorkflowKey, request: SignedRequest, readInput: () => Json): Promise<WebhookReceipt> {
    const { workflows, runs, launcher } = this;
    const { namespace, id } = workflow;
    const { plan, job, secrets, delivery } = await this.#verify(workflow, request);
    const { runId, sought, recorded } = keysOfDelivery(workflow, delivery);
    const run = { runId, namespace };
    // A repeat gets its first run's id without its input being checked again, since the workflow may have changed
    // since.
    const known = await workflows.findDelivery(namespace, sought);
    if (known) return { id: known };
    if (headerOf(request, 'x-github-event') === 'ping') return { id: null };
    // The run exists already if a gateway died before it recorded the delivery.
    if (!(await runs.status(run))) {
      const input = readInput();
      // The body as it will be stored. Secrets are looked for in this text, so that the sender's escapes cannot hide
      // one.
      const text = writeBounded(input, BODY, Infinity);
      if (delivery.unsignedId !== undefined) {
        if (isPing(input)) return { id: null };
        const earlier = await workflows.findDelivery(namespace, keysOfInput(workflow, plan, input));
        if (earlier) return { id: earlier };
      }
      // Only new, correctly signed deliveries count against the rate limit. Otherwise anyone could use it up with
      // forged or replayed requests.
      await this.#countRequest(JSON.stringify([namespace, id]));
      new SecretGuard(secrets).check(BODY, text);
      const name = TRIGGER_NAMES.webhook;
      const sender = { id: name, name, namespace, scopes: ['run'], roles: [], isOperator: false } as const;
      await launcher.launch(sender, { workflow: id, input, job: job ?? undefined, runId });
    }
    await workflows.recordDelivery(run, recorded);
    return { id: runId };
  }

  async #verify(workflow: WorkflowKey, request: SignedRequest) {
    const { workflows, plans } = this;
    const head = await liveHead(workflows, workflow);
    const plan = head && !head.triggersStopped ? await plans.read(workflow.namespace, head.planHash) : null;
    const hooks = plan?.triggers?.filter((trigger) => trigger.kind === 'webhook') ?? [];
    // A missing workflow and one with no webhook give the same error, so that an unauthenticated caller cannot discover
    // workflow ids.
    if (!plan || hooks.length === 0)
      throw new BelayError('not_found', "There is no webhook here. Check the workflow's id, and ?namespace=.");
    const usable = hooks.flatMap((hook) => {
      const secret = this.#secretOf(workflow, plan, hook);
      return secret === null ? [] : [{ job: hook.job, secret }];
    });
    const secrets = usable.map(({ secret }) => secret);
    for (const { job, secret } of usable) {
      const delivery = verifyDelivery(request, secret, Date.now());
      if (delivery) return { plan, job, secrets, delivery };
    }
    if (usable.length > 0)
      throw new BelayError('bad_signature', "The signature does not match the body and the webhook's secret.");
    throw new BelayError('webhook_unavailable', "This webhook has no usable secret. The server's log says why.");
  }

  #secretOf({ namespace, id: workflowId }: WorkflowKey, plan: Plan, { variable }: WebhookTrigger): string | null {
    const { env } = process;
    const { settings, logger } = this;
    const isAllowed =
      plan.trusted === true || webhookSecretsFor(namespace, settings.allow.webhookSecrets).includes(variable);
    const secret = (Object.hasOwn(env, variable) && env[variable]) || '';
    if (isAllowed && isStrongSecret(secret)) return secret;
    const fault = secret === '' ? 'is not set in this process' : `must be ${SECRET_RULE}`;
    const message = `A webhook's secret, ${variable}, ${isAllowed ? fault : `is not under allow.webhook_secrets for the namespace ${namespace}`}`;
    if (!this.#logged.has(message)) logger.warn({ namespace, workflow_id: workflowId }, message);
    this.#logged.add(message);
    return null;
  }
}

/** Recognises GitHub's ping by its body. The event header is not signed, so a replayed ping could leave it out. */
function isPing(input: Json): boolean {
  return isJsonObject(input) && typeof input.zen === 'string' && typeof input.hook_id === 'number';
}
