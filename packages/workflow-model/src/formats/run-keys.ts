// A workflow's `labels`, `idempotency_key`, `concurrency` and `budget`: how they are checked in a document, and evaluated
// for a run's input before the run is created.
import { z } from 'zod';
import { BelayError } from '../belay-error.ts';
import type { DocumentPath } from '../diagnostics/report.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { kindOf, quote } from '../diagnostics/wording.ts';
import { checkTemplate } from '../expressions/cel/check.ts';
import { findExpressions, outsideExpressions } from '../expressions/cel/embedded.ts';
import { Meter } from '../expressions/cel/meter.ts';
import { evaluateExpression } from '../expressions/cel/standalone.ts';
import type { Plan, RunKeys } from '../plan/plan.ts';
import { type Checking, checkShape } from '../shape/check-shape.ts';
import { later, named, word } from '../shape/fields.ts';
import type { Json, JsonObject } from '../values/json.ts';
import { checkInput } from './inputs.ts';
import { inputOfTick } from './triggers.ts';

export const MOST_LABELS = 32;
export const LONGEST_LABEL = 256;
const HIGHEST_LIMIT = 1000;
const LABEL_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_./-]{0,62}$/u;

export type Labels = Readonly<Record<string, string>>;

export const runKeyFields = {
  labels: named(z.union([z.string(), z.number(), z.boolean()], 'must be text, a number, or true or false'))
    .optional()
    .describe('Texts to find a run by, such as { order: "${{ input.order }}" }.'),
  idempotency_key: word
    .optional()
    .describe('Such as "${{ input.order }}". A second launch with the same key gives the first run.'),
  concurrency: z
    .strictObject({
      key: word.optional().describe('Such as "${{ input.customer }}". Default: one queue for the whole workflow.'),
      limit: z.int().min(1).max(HIGHEST_LIMIT).optional().describe('Default 1.'),
    })
    .optional()
    .describe('How many runs with one key may be under way. Further runs are queued, and start in order.'),
  budget: z
    .strictObject({
      cost: z.number().positive().optional().describe('In the currency of the prices under models.info.'),
      tokens: z.int().min(1).optional().describe('Input and output together.'),
    })
    .optional()
    .describe('The most that a run, with its sub-agents and child runs, may spend on models.'),
};

/** For a format's own schema, since `withRunKeys` checks these. */
export const runKeysLater = { labels: later, idempotency_key: later, concurrency: later, budget: later };

const writtenSchema = z.object(runKeyFields);

/** Adds these keys, which are written alike in every format. The plan must have its inputs and triggers. */
export function withRunKeys(checking: Checking, bare: Plan): Plan {
  const { document, report } = checking;
  // Version 0.1 ignored these keys, and what it saved keeps its meaning.
  if (checking.predatesExpressions) return bare;
  // Ignoring a misspelt `key` or `limit` would change which runs wait.
  const written = checkShape({ ...checking, unknownKeys: 'error' }, writtenSchema, document.value) ?? {};
  const { idempotency_key: idempotencyKey, concurrency, budget } = written;
  const plan = budget ? { ...bare, budget: { ...budget, site: document.locate(['budget'], 'key') } } : bare;
  if (budget && budget.cost === undefined && budget.tokens === undefined && !report.failed) {
    const problem = { message: 'This budget limits nothing.', hint: 'Give it "cost", "tokens" or both.' };
    report.error(document.locate(['budget'], 'key'), { code: 'bad_budget', ...problem });
  }
  const labels = Object.entries(written.labels ?? {}).map(([name, value]) => [name, String(value)] as const);
  if (labels.length === 0 && idempotencyKey === undefined && !concurrency) return plan;

  const countProblem = tooManyLabels(labels.length);
  if (countProblem) report.error(document.locate(['labels'], 'key'), { code: 'limit_exceeded', message: countProblem });
  for (const [name, text] of labels.slice(0, MOST_LABELS)) {
    const message = labelProblem(name, findExpressions(text).length > 0 ? '' : text);
    if (message) report.error(document.locate(['labels', name], 'key'), { code: 'bad_label', message });
    checkText(checking, plan, text, ['labels', name]);
  }
  if (concurrency?.key !== undefined) checkText(checking, plan, concurrency.key, ['concurrency', 'key']);
  if (idempotencyKey !== undefined && checkText(checking, plan, idempotencyKey, ['idempotency_key']) === 'constant') {
    report.warn(document.locate(['idempotency_key']), {
      code: 'constant_key',
      message: 'This key is the same for every input, so the workflow would run only once.',
      hint: 'Write, for example, "${{ input.order }}".',
    });
  }
  const keys: RunKeys = {
    labels,
    ...(idempotencyKey !== undefined && { idempotencyKey }),
    ...(concurrency && { concurrency: { key: concurrency.key ?? null, limit: concurrency.limit ?? 1 } }),
  };
  const keyed = { ...plan, keys };
  if (!report.failed) checkSchedules(checking, keyed);
  return keyed;
}

function checkText(checking: Checking, plan: Plan, text: string, at: DocumentPath): 'constant' | undefined {
  const { document, report } = checking;
  const { problems, reads } = checkTemplate(text, ['input']);
  for (const problem of problems)
    if (!report.isFull()) report.error(document.locateInText(at, problem.offset), problem);
  const declared = plan.inputs.map(({ name }) => name);
  for (const { name, path, offset, isOptional } of declared.length > 0 ? reads : []) {
    const [field] = path;
    if (name !== 'input' || field === undefined || isOptional || declared.includes(field)) continue;
    report.warn(document.locateInText(at, offset), {
      code: 'undeclared_input',
      message: `The workflow declares no input ${quote(field)}.`,
      hint: didYouMean(field, declared) ?? 'Add it to "inputs".',
    });
  }
  // Taken as it is written, a reference would give every run the same key.
  const reference = /\$\{[^}]{0,80}\}?|(^|\$)(input|params)[.[][\w.]{0,80}/.exec(outsideExpressions(text));
  if (!reference) return problems.length === 0 && reads.length === 0 ? 'constant' : undefined;
  report.error(document.locate(at), {
    code: 'bad_expression',
    message: `${quote(reference[0])} would be plain text here, and the same for every run.`,
    hint: 'Write an expression, such as "${{ input.order }}". For a literal "$", write "$$".',
  });
  return undefined;
}

/** Nobody would see a scheduled launch being refused, and its input is known already. */
function checkSchedules({ document, report }: Checking, plan: Plan): void {
  for (const [index, trigger] of (plan.triggers ?? []).entries()) {
    const checked = trigger.kind === 'cron' ? inputOfTick(plan, trigger, new Date(0)) : undefined;
    const message = checked?.ok ? runKeysProblem(plan, checked.input) : undefined;
    const hint = 'A scheduled run has only the trigger\'s "input" and the defaults.';
    if (message) report.error(document.locate(['triggers', index]), { code: 'invalid_input', message, hint });
  }
}

export function tooManyLabels(count: number): string | undefined {
  return count > MOST_LABELS ? `A run has at most ${MOST_LABELS} labels, and this would have ${count}.` : undefined;
}

export function labelProblem(name: string, value: string): string | undefined {
  if (!LABEL_NAME.test(name))
    return `${quote(name)} cannot name a label. Use up to 63 letters, digits and _ . / -, and begin with a letter or digit.`;
  if (value.length > LONGEST_LABEL) return `The label ${quote(name)} is longer than ${LONGEST_LABEL} characters.`;
  return value === asLabel(value) ? undefined : `The label ${quote(name)} holds NUL or a lone surrogate.`;
}

/** Makes any text fit to be shown as a label is. */
export function asLabel(text: string): string {
  const cut = text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
  return cut.replaceAll('\0', '\uFFFD').replace(/\p{Surrogate}/gu, '\uFFFD');
}

export interface EvaluatedKeys {
  readonly labels: Labels;
  readonly idempotencyKey: string | null;
  readonly concurrency: { readonly key: string | null; readonly limit: number } | null;
}

/** `input` has its defaults. A failure is a `BelayError` with the code `expression_error`. */
export function evaluateRunKeys({ keys, inputs }: Plan, input: JsonObject): EvaluatedKeys {
  const { labels = [], idempotencyKey, concurrency } = keys ?? {};
  const names = { input: { ...Object.fromEntries(inputs.map(({ name }) => [name, null])), ...input } };
  const meter = new Meter();
  const evaluate = (source: string) => evaluateExpression(source, names, { meter });
  const key = (what: string, template: string): string => {
    const filled = fill(what, template, evaluate);
    if ('text' in filled) return filled.text;
    throw refusal(what, `It needs text or a number, and ${filled.lacks}.`);
  };
  return {
    idempotencyKey: idempotencyKey === undefined ? null : key('"idempotency_key"', idempotencyKey),
    concurrency: concurrency
      ? { ...concurrency, key: concurrency.key === null ? null : key('"concurrency.key"', concurrency.key) }
      : null,
    labels: Object.fromEntries(
      labels.flatMap(([name, template]) => {
        const filled = fill(`label ${quote(name)}`, template, evaluate);
        if (!('text' in filled)) return [];
        const problem = labelProblem(name, filled.text);
        if (problem) throw refusal(`label ${quote(name)}`, problem);
        return [[name, filled.text]];
      }),
    ),
  };
}

/** Why a run with this input would be refused, if it would be. */
export function runKeysProblem(plan: Plan, input: JsonObject): string | undefined {
  try {
    evaluateRunKeys(plan, input);
    return undefined;
  } catch (error) {
    if (error instanceof BelayError) return error.message;
    throw error;
  }
}

/** What a chat's plan takes over from its guide's. A chat has no input but the defaults, so it lacks some labels. */
export function runKeysForChat(guide: Plan): Partial<Pick<Plan, 'keys' | 'inputs' | 'budget'>> {
  const budget = guide.budget && { budget: guide.budget };
  if (!guide.keys) return { ...budget };
  const inputs = guide.inputs.map((declared) => ({ ...declared, required: false }));
  const checked = checkInput({ ...guide, inputs }, {});
  const labels = guide.keys.labels.filter(
    (label) => checked.ok && !runKeysProblem({ ...guide, keys: { labels: [label] } }, checked.input),
  );
  return { ...budget, inputs, keys: { ...guide.keys, labels, isChat: true } };
}

/** Unlike in other texts, a null is not written out: "order-null" would be one key for all inputs that lack an order. */
function fill(
  what: string,
  template: string,
  evaluate: (source: string) => Json,
): { text: string } | { lacks: string } {
  const unescaped = (text: string) => text.replaceAll('$$', () => '$');
  const found = findExpressions(template);
  let [text, copied, computed] = ['', 0, ''];
  for (const { start, end, source } of found) {
    let value: Json;
    try {
      value = evaluate(source);
    } catch (error) {
      throw error instanceof BelayError ? refusal(what, error.message) : error;
    }
    if (value === null) return { lacks: `${quote(source.trim())} gave null` };
    if (typeof value === 'object')
      throw refusal(what, `It needs text or a number, and ${quote(source.trim())} gave ${kindOf(value)}.`);
    computed += String(value);
    text += unescaped(template.slice(copied, start)) + String(value);
    copied = end;
  }
  if (found.length > 0 && computed.trim() === '') return { lacks: `${quote(template)} gave an empty text` };
  return { text: text + unescaped(template.slice(copied)) };
}

function refusal(what: string, reason: string): BelayError {
  return new BelayError('expression_error', `The workflow's ${what} failed, so no run started. ${reason}`);
}
