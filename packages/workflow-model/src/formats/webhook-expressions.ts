// A webhook's `if` and `input`: how they are checked in a document, and evaluated for a delivery.

import { BelayError } from '../belay-error.ts';
import type { DocumentPath } from '../diagnostics/report.ts';
import { kindOf, quote } from '../diagnostics/wording.ts';
import { checkCondition, checkTemplate, type ExpressionCheck } from '../expressions/cel/check.ts';
import { findExpressions, soleExpression } from '../expressions/cel/embedded.ts';
import { Meter } from '../expressions/cel/meter.ts';
import { evaluateCondition, evaluateTemplate } from '../expressions/cel/standalone.ts';
import type { Plan, WebhookTrigger } from '../plan/plan.ts';
import type { Checking } from '../shape/check-shape.ts';
import { type EventAddress, eventAddressFault, readEventAddress } from '../values/event-address.ts';
import { isJsonList, isJsonObject, type Json, ownField } from '../values/json.ts';
import { checkInput } from './inputs.ts';

const NAMES = ['body', 'now'];

/**
 * The first of the triggers whose `if` holds for a body, with the run's input. If an expression fails, this throws and
 * tries no later trigger, since that one was perhaps meant only for the deliveries that this one turns down.
 */
export function chooseWebhook(
  triggers: readonly WebhookTrigger[],
  body: Json,
  { now, maxSize }: { readonly now: number; readonly maxSize: number },
): { trigger: WebhookTrigger; input: Json; event?: EventAddress } | undefined {
  // One allowance of work covers the delivery, however many triggers there are.
  const options = { now, maxSize, meter: new Meter() };
  const trigger = triggers.find(
    ({ condition }) => condition === undefined || naming('if', () => evaluateCondition(condition, { body }, options)),
  );
  if (!trigger) return undefined;
  const { input: template, event } = trigger;
  if (event) {
    const fill = (value: Json) => evaluateTemplate(value, { body }, options);
    const address = () =>
      readEventAddress(fill(event.name), event.key === undefined ? undefined : fill(event.key), 'expression_error');
    return {
      trigger,
      event: naming('event', address),
      input: template === undefined ? body : naming('input', () => fill(template)),
    };
  }
  if (template === undefined) return { trigger, input: body };
  const input = naming('input', () => evaluateTemplate(template, { body }, options));
  if (isJsonObject(input)) return { trigger, input };
  throw new BelayError('expression_error', `The webhook's "input" must give a mapping, but gave ${kindOf(input)}.`);
}

function naming<T>(key: string, evaluate: () => T): T {
  try {
    return evaluate();
  } catch (error) {
    if (!(error instanceof BelayError)) throw error;
    throw new BelayError(
      error.code,
      `The webhook's "${key}" failed, so ${key === 'event' ? 'none was sent' : 'no run started'}. ${error.message}`,
    );
  }
}

/** `at` is the path of the mapping under `webhook`. */
export function checkWebhookExpressions(
  checking: Checking,
  plan: Plan,
  { condition, input, event }: Pick<WebhookTrigger, 'condition' | 'input' | 'event'>,
  at: DocumentPath,
): void {
  if (condition !== undefined) reportProblems(checking, checkCondition(condition, NAMES), [...at, 'if']);
  if (event) {
    checkTexts(checking, event, [...at, 'event']);
    const message = eventAddressFault(isComputed(event.name) ? 'any' : event.name, event.key);
    if (message) checking.report.error(checking.document.locate([...at, 'event']), { code: 'bad_event', message });
  }
  if (input === undefined) return;
  const path = [...at, 'input'];
  checkTexts(checking, input, path);
  if (event || isComputed(input)) return;
  // What an expression will give is known only at a delivery.
  const inputs = plan.inputs.filter(({ name }) => !(isJsonObject(input) && isComputed(ownField(input, name))));
  const checked = checkInput({ ...plan, inputs }, input);
  for (const message of checked.ok ? [] : checked.problems) {
    const hint =
      'The run has only the webhook\'s "input" and the defaults. Write, for example, { id: "${{ body.id }}" }.';
    checking.report.error(checking.document.locate(path), { code: 'invalid_input', message, hint });
  }
}

function isComputed(value: Json | undefined): boolean {
  return typeof value === 'string' && soleExpression(value) !== undefined;
}

function checkTexts(checking: Checking, value: Json, at: DocumentPath): void {
  const { document, report } = checking;
  if (report.isFull()) return;
  if (isJsonList(value)) for (const [index, item] of value.entries()) checkTexts(checking, item, [...at, index]);
  if (isJsonObject(value)) for (const [key, item] of Object.entries(value)) checkTexts(checking, item, [...at, key]);
  if (typeof value !== 'string') return;
  reportProblems(checking, checkTemplate(value, NAMES), at);
  const found = findExpressions(value);
  const plainParts = [0, ...found.map(({ end }) => end)].map((from, index) => value.slice(from, found[index]?.start));
  // These are references elsewhere in a workflow. Here they would reach the run as they are written.
  const [reference] = /\$\{[^}]{0,80}\}?|\$body\b[\w.]{0,80}/.exec(plainParts.join(' ').replaceAll('$$', ' ')) ?? [];
  if (reference !== undefined) {
    report.error(document.locate(at), {
      code: 'bad_expression',
      message: `A webhook's "${at.includes('event') && !at.includes('input') ? 'event' : 'input'}" takes expressions, and no references such as ${quote(reference)}.`,
      hint: 'Write, for example, "${{ body.id }}". For a literal "$", write "$$".',
    });
  } else if (found.length === 0 && /^body[.[]\S/.test(value)) {
    report.warn(document.locate(at), {
      code: 'bad_expression',
      message: `${quote(value)} is plain text here.`,
      hint: 'To read the body, put it inside "${{ }}".',
    });
  }
}

function reportProblems({ document, report }: Checking, { problems }: ExpressionCheck, at: DocumentPath): void {
  for (const problem of problems) {
    if (!report.isFull()) report.error(document.locateInText(at, problem.offset), problem);
  }
}
