import type { JsonObject } from '../values/json.ts';

export interface CronTrigger {
  readonly kind: 'cron';
  readonly cron: string;
  readonly timezone: string;
  readonly input: JsonObject;
  readonly job: string | null;
  readonly overlap: 'skip' | 'wait' | 'allow';
  readonly catchUp: 'latest' | 'none' | 'all';
}

export interface WebhookTrigger {
  readonly kind: 'webhook';
  /** The name of the environment variable that holds the secret. */
  readonly variable: string;
  readonly job: string | null;
}

export type Trigger = CronTrigger | WebhookTrigger;
