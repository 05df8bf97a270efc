import { z } from 'zod';
import type { DocumentPath, Problem } from '../diagnostics/report.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { quote } from '../diagnostics/wording.ts';
import type { CronTrigger, Plan, Trigger, WebhookTrigger } from '../plan/plan.ts';
import { type Checking, checkShape } from '../shape/check-shape.ts';
import { asList } from '../shape/coerce.ts';
import { anyMapping, anyValue } from '../shape/fields.ts';
import { cronFault, isTimeZone } from '../values/cron.ts';
import { isJsonObject, type Json, type JsonObject } from '../values/json.ts';
import { checkInput, type InputCheck } from './inputs.ts';
import { chooseJob } from './jobs.ts';
import { checkWebhookExpressions } from './webhook-expressions.ts';

const MOST_TRIGGERS = 32;
const TICK_INPUT = 'scheduled_at';

const jobField = z.string().optional().describe('For a guide: the job that its runs do.');

const cronSchema = z.strictObject({
  cron: z.string().trim().max(500).describe('Minute, hour, day, month and weekday. A sixth field in front is seconds.'),
  timezone: z.string().trim().max(100).default('UTC').describe('An IANA name, such as Europe/Berlin.'),
  input: anyMapping.optional(),
  job: jobField,
  overlap: z.enum(['skip', 'wait', 'allow']).default('skip').describe('For a tick while the last run has not ended.'),
  catch_up: z.enum(['latest', 'none', 'all']).default('latest').describe('Which missed ticks are made up for.'),
});

const webhookSchema = z.strictObject({
  webhook: z.strictObject({
    secret: z.string().trim().describe('${env:NAME}, and never the secret itself.'),
    if: z.string().optional().describe('An expression over `body`. A delivery for which it is false starts no run.'),
    input: anyValue
      .meta({ type: ['object', 'string'] })
      .optional()
      .describe("The run's input, with ${{ }} over `body`. Default: the body."),
    event: z
      .strictObject({ name: z.string(), key: anyValue.meta({ type: ['string', 'number'] }).optional() })
      .optional()
      .describe('Sends this event in place of starting a run. Its data is the input.'),
  }),
  job: jobField,
});

/** Keys that look meant to choose deliveries. If one were ignored, runs would start that its author meant to prevent. */
const CHOOSING_KEY = /^(if+|when|unless|only|(only|run)_if|conditions?|filters?|events?)$/i;

export const triggersSchema = z
  .array(z.union([cronSchema, webhookSchema]))
  .max(MOST_TRIGGERS)
  .describe('What starts runs once the workflow is registered: schedules and signed webhooks.');

/**
 * Adds the document's triggers, which are written alike in every format. They are read last, because each must fit the
 * plan's inputs and jobs.
 */
export function withTriggers(checking: Checking, plan: Plan): Plan {
  const { document, report } = checking;
  const written = asList(isJsonObject(document.value) ? document.value.triggers : undefined);
  if (written.length > MOST_TRIGGERS) {
    const message = `A workflow has at most ${MOST_TRIGGERS} triggers, and this one has ${written.length}.`;
    report.error(document.locate(['triggers'], 'key'), { code: 'limit_exceeded', message });
    return plan;
  }
  const triggers = written.flatMap((entry, index) => readTrigger(checking, plan, entry, ['triggers', index]) ?? []);
  return triggers.length > 0 ? { ...plan, triggers } : plan;
}

/** A workflow that declares the input `scheduled_at` is told which tick it runs for. */
export function inputOfTick(plan: Plan, { input }: CronTrigger, tick: Date): InputCheck {
  const asksForTick = plan.inputs.some(({ name }) => name === TICK_INPUT);
  return checkInput(plan, asksForTick ? { ...input, [TICK_INPUT]: tick.toISOString() } : input);
}

function readTrigger(checking: Checking, plan: Plan, entry: Json, at: DocumentPath): Trigger | undefined {
  const kinds = isJsonObject(entry) ? ['cron', 'webhook'].filter((key) => key in entry) : [];
  if (kinds.length === 1) return (kinds[0] === 'cron' ? readCron : readWebhook)(checking, plan, entry, at);
  checking.report.error(checking.document.locate(at), {
    code: 'bad_trigger',
    message: 'A trigger has either "cron" or "webhook".',
    hint: 'Write { cron: "0 9 * * *" } or { webhook: { secret: "${env:NAME}" } }.',
  });
  return undefined;
}

function readCron(checking: Checking, plan: Plan, entry: Json, at: DocumentPath): CronTrigger | undefined {
  const { document, report } = checking;
  const written = checkShape(checking, cronSchema, entry, at);
  if (!written) return undefined;
  const { cron, timezone, input = {}, overlap, catch_up: catchUp } = written;
  const fault = cronFault(cron);
  if (fault) {
    report.error(document.locate([...at, 'cron']), {
      code: 'bad_cron',
      message: `The schedule ${quote(cron)} ${fault}.`,
      hint: 'The fields are minute, hour, day, month and weekday, as in "30 9 * * MON-FRI". A sixth in front is seconds.',
    });
  }
  if (!isTimeZone(timezone)) {
    report.error(document.locate([...at, 'timezone']), {
      code: 'bad_timezone',
      message: `There is no time zone ${quote(timezone)}.`,
      hint: didYouMean(timezone, Intl.supportedValuesOf('timeZone')) ?? 'Use an IANA name, such as Europe/Berlin.',
    });
  }
  const job = readJob(checking, plan, written.job, at);
  const trigger: CronTrigger = { kind: 'cron', cron, timezone, input, job, overlap, catchUp };
  const checked = inputOfTick(plan, trigger, new Date(0));
  for (const message of checked.ok ? [] : checked.problems) {
    const hint = 'A scheduled run has only the trigger\'s "input" and the defaults.';
    report.error(document.locate([...at, 'input']), { code: 'invalid_input', message, hint });
  }
  return trigger;
}

function readWebhook(checking: Checking, plan: Plan, entry: Json, at: DocumentPath): WebhookTrigger | undefined {
  const written = checkShape(checking, webhookSchema, withoutRefusedKeys(checking, entry, at), at);
  if (!written) return undefined;
  const { if: condition, input = null, event } = written.webhook;
  const expressions = {
    ...(condition !== undefined && { condition }),
    ...(input !== null && { input }),
    ...(event && { event: { name: event.name, ...(event.key !== undefined && { key: event.key }) } }),
  };
  checkWebhookExpressions(checking, plan, expressions, [...at, 'webhook']);
  const job = event ? null : readJob(checking, plan, written.job, at);
  const [, variable] = /^\$\{env:([A-Za-z_]\w*)\}$/.exec(written.webhook.secret) ?? [];
  if (variable !== undefined) return { kind: 'webhook', variable, job, ...expressions };
  // The source is stored and shown as it was saved, so a secret in it would leak.
  checking.report.error(checking.document.locate([...at, 'webhook', 'secret']), {
    code: 'literal_secret',
    message: "A webhook's secret must not be written in the workflow.",
    hint: 'Keep it in an environment variable, and write "${env:NAME}".',
  });
  return undefined;
}

/** Reports the keys that must not be dropped with only a warning, as other unknown keys are. */
function withoutRefusedKeys({ document, report }: Checking, entry: Json, at: DocumentPath): Json {
  if (!isJsonObject(entry)) return entry;
  function keep(mapping: JsonObject, isInside: boolean): JsonObject {
    const kept = Object.entries(mapping).filter(([key, value]) => {
      const problem = problemOfKey(key, value, isInside);
      if (problem) report.error(document.locate([...at, ...(isInside ? ['webhook'] : []), key], 'key'), problem);
      return !problem;
    });
    return Object.fromEntries(kept);
  }
  const { webhook } = entry;
  return { ...keep(entry, false), ...(isJsonObject(webhook) && { webhook: keep(webhook, true) }) };
}

function problemOfKey(key: string, value: Json, isInside: boolean): Problem | undefined {
  const code = 'unknown_key';
  if (key === 'event' && isInside) {
    const isWhole =
      isJsonObject(value) &&
      value.key !== null &&
      Object.keys(value).every((part) => part === 'name' || part === 'key');
    const hint = 'Write, for example, event: { name: paid, key: "${{ body.id }}" }';
    return isWhole
      ? undefined
      : { code: 'bad_event', message: '"event" takes a "name", and perhaps a "key" that is not empty.', hint };
  }
  if (key === 'if' || key === 'input' || key === 'event') {
    if (!isInside)
      return { code, message: `${quote(key)} has no effect here.`, hint: 'Put it under "webhook", beside "secret".' };
    const hint = 'To take every delivery, leave it out.';
    return key === 'if' && value === null ? { code: 'bad_expression', message: '"if" is empty.', hint } : undefined;
  }
  const hint = 'To choose deliveries, put "if" beside "secret", as in: if: body.type == \'charge.failed\'';
  if (!CHOOSING_KEY.test(key)) return undefined;
  return { code, message: `Unknown key ${quote(key)}. Ignoring it would start a run for every delivery.`, hint };
}

function readJob({ document, report }: Checking, plan: Plan, name: string | undefined, at: DocumentPath) {
  const chosen = chooseJob(plan, name);
  if (chosen.ok) return chosen.job;
  report.error(document.locate([...at, 'job']), { code: 'invalid_job', message: chosen.problem });
  return null;
}
