import { BelayError, type Json, type Plan, type WebhookTrigger } from '@belay/workflow-model';
import { v5 as nameBasedUuid } from 'uuid';
import { z } from 'zod';
import { TRIGGER_NAMES } from '../access/principal.ts';
import { SecretGuard } from '../access/secret-guard.ts';
import { writeBounded } from '../json-value.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { Logger } from '../ports/logger.ts';
import type { RunStore } from '../ports/run-store.ts';
import type { WorkflowKey, WorkflowStore } from '../ports/workflow-store.ts';
import type { Launcher } from '../runs/launcher.ts';
import { liveHead } from '../workflows/live-head.ts';
import { headerOf, isSoundSecret, SECRET_RULE, type SignedRequest, verifyDelivery } from './signatures.ts';

const BODY = "The request's body";
const DELIVERIES = '6f1d2c0e-8a57-4b39-9c41-5e0b7a3d92f6';

export const webhookReceiptSchema = z
  .object({
    id: z.uuid().nullable().describe("The run's id. Null for GitHub's ping, which starts none."),
  })
  .meta({ id: 'WebhookReceipt' });

export type WebhookReceipt = z.infer<typeof webhookReceiptSchema>;

export interface WebhookOptions {
  readonly workflows: WorkflowStore;
  readonly runs: RunStore;
  readonly plans: PlanCache;
  readonly launcher: Launcher;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** `allow.webhook_secrets`. */
  readonly allowed: readonly string[];
  /** Rejects when this webhook has had too many requests. */
  readonly count: (webhook: string) => Promise<void>;
  readonly logger: Logger;
}

/** Starts runs for signed requests. A run's id follows from its delivery's, so copies that race make one run. */
export class Webhooks {
  readonly #options: WebhookOptions;
  /** Anyone can send a request, so each fault is logged once. */
  readonly #logged = new Set<string>();

  constructor(options: WebhookOptions) {
    this.#options = options;
  }

  /** `readInput` is called only once the signature has passed. */
  async receive(workflow: WorkflowKey, request: SignedRequest, readInput: () => Json): Promise<WebhookReceipt> {
    const { runs, launcher, count } = this.#options;
    const { namespace, id } = workflow;
    const { job, secrets, deliveryId } = await this.#verify(workflow, request);
    if (headerOf(request, 'x-github-event') === 'ping') return { id: null };
    const runId = nameBasedUuid(JSON.stringify([namespace, id, deliveryId]), DELIVERIES);
    // A repeat is not checked again, since the workflow may have changed.
    if (await runs.status({ runId, namespace })) return { id: runId };
    // Only new, signed deliveries count, or a stranger could shut the real sender out by guessing or replaying.
    await count(JSON.stringify([namespace, id]));
    const input = readInput();
    // As it will be stored, however the sender has escaped it.
    new SecretGuard(secrets).check(BODY, writeBounded(input, BODY, Infinity));
    const name = TRIGGER_NAMES.webhook;
    const sender = { id: name, name, namespace, scopes: ['run'], roles: [], isOperator: false } as const;
    await launcher.launch(sender, { workflow: id, input, job: job ?? undefined, runId });
    return { id: runId };
  }

  async #verify(workflow: WorkflowKey, request: SignedRequest) {
    const { workflows, plans } = this.#options;
    const head = await liveHead(workflows, workflow);
    const plan = head && (await plans.read(workflow.namespace, head.planHash));
    const hooks = plan?.triggers?.filter((trigger) => trigger.kind === 'webhook') ?? [];
    // A stranger does not learn whether there is a workflow with no webhook.
    if (!plan || hooks.length === 0)
      throw new BelayError('not_found', "There is no webhook here. Check the workflow's id, and ?namespace=.");
    const usable = hooks.flatMap((hook) => {
      const secret = this.#secretOf(workflow, plan, hook);
      return secret === null ? [] : [{ job: hook.job, secret }];
    });
    const secrets = usable.map(({ secret }) => secret);
    for (const { job, secret } of usable) {
      const deliveryId = verifyDelivery(request, secret, Date.now());
      if (deliveryId) return { job, secrets, deliveryId };
    }
    if (usable.length > 0)
      throw new BelayError('bad_signature', "The signature does not match the body and the webhook's secret.");
    throw new BelayError('webhook_unavailable', "This webhook has no usable secret. The server's log says why.");
  }

  #secretOf({ namespace, id: workflowId }: WorkflowKey, plan: Plan, { variable }: WebhookTrigger): string | null {
    const { env, allowed, logger } = this.#options;
    const isAllowed = plan.trusted === true || allowed.includes(variable);
    const secret = (Object.hasOwn(env, variable) && env[variable]) || '';
    if (isAllowed && isSoundSecret(secret)) return secret;
    const fault = secret === '' ? 'is not set in this process' : `must be ${SECRET_RULE}`;
    const message = `A webhook's secret, ${variable}, ${isAllowed ? fault : 'is not under allow.webhook_secrets'}`;
    if (!this.#logged.has(message)) logger.warn({ namespace, workflow_id: workflowId }, message);
    this.#logged.add(message);
    return null;
  }
}
