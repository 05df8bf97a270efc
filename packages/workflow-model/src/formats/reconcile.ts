// `reconcile`, as it is written on a step, on a node and in belay.yaml.
import { z } from 'zod';
import type { DocumentPath } from '../diagnostics/report.ts';
import { quote } from '../diagnostics/wording.ts';
import { checkCondition, checkTemplate, type ExpressionCheck } from '../expressions/cel/check.ts';
import { outsideExpressions, soleExpression } from '../expressions/cel/embedded.ts';
import type { CallBlock, CallOptions, ReconcileRule } from '../plan/blocks.ts';
import { type Checking, checkShape } from '../shape/check-shape.ts';
import { anyValue, duration, toJsonSchema, word } from '../shape/fields.ts';
import { probeTarget } from '../tools/tool-uses.ts';
import { isJsonList, isJsonObject, type Json } from '../values/json.ts';
import type { TracedRead } from './trace.ts';

const BEFORE_PROBE = ['args', 'key', 'now'];
const AFTER_PROBE = [...BEFORE_PROBE, 'result'];

export const reconcileSchema = z.strictObject({
  server: word.optional().describe("The probe's server or service. Default: that of the call."),
  tool: word.describe('The probe: a repeatable tool or method that shows whether the call had its effect.'),
  arguments: anyValue
    .meta({ type: ['object', 'string'] })
    .optional()
    .describe("The probe's. They see `args` and `key`."),
  happened: word.describe("Whether the probe's `result` shows the effect of this call, and not of an earlier one."),
  result: anyValue.optional().describe("The call's result, if it happened. Default: the probe's result."),
  retry_after: duration.optional().describe('No request can take effect later than this after Belay gave it up.'),
});

const { $schema: _schema, title: _title, ...forEditors } = toJsonSchema(reconcileSchema, 'Reconcile');

/** Editors get the whole schema. `readReconcile` checks the value, since an unknown key in it is always an error. */
export const reconcileField = anyValue
  .meta(forEditors)
  .optional()
  .describe('How to find out whether a call with an unknown outcome had its effect.');

/** `at` is the path of the mapping that has the key. An agent has no tools, so its rule must name a server. */
export function readReconcile(
  checking: Checking,
  value: Json | undefined,
  at: DocumentPath,
  subject: 'tool' | 'agent',
): ReconcileRule | undefined {
  if (value === undefined || value === null) return undefined;
  const { document, report } = checking;
  const path = [...at, 'reconcile'];
  const written = checkShape({ ...checking, unknownKeys: 'error' }, reconcileSchema, value, path);
  if (!written) return undefined;
  const rule = toReconcileRule(written);
  const { server, arguments: values, happened, result } = rule;
  if (subject === 'agent' && server === undefined) {
    const hint = 'Add "server": the server or service whose tool can tell what the agent did.';
    report.error(document.locate(path, 'key'), {
      code: 'missing_key',
      message: 'An agent has no tool to probe.',
      hint,
    });
  }
  if (!isJsonObject(values) && (typeof values !== 'string' || !soleExpression(values))) {
    const message = '"arguments" must be a mapping of names to values, or one expression that gives one.';
    report.error(document.locate([...path, 'arguments']), {
      code: 'bad_value',
      message,
      hint: 'Give each value a name.',
    });
  }
  checkTexts(checking, values, [...path, 'arguments'], BEFORE_PROBE);
  reportProblems(checking, checkCondition(happened, AFTER_PROBE), [...path, 'happened']);
  if (result !== undefined) checkTexts(checking, result, [...path, 'result'], AFTER_PROBE);
  return rule;
}

export function toReconcileRule(written: z.output<typeof reconcileSchema>): ReconcileRule {
  const { server, tool, happened, result, retry_after: retryAfterMs } = written;
  return {
    ...(server !== undefined && { server }),
    tool,
    arguments: written.arguments ?? {},
    happened,
    ...(result !== undefined && { result }),
    ...(retryAfterMs !== undefined && { retryAfterMs }),
  };
}

/** The call options that a step's or a node's `reconcile` adds. */
export function compileReconcile(...given: Parameters<typeof readReconcile>): Pick<CallOptions, 'reconcile'> {
  const [{ document }, , at] = given;
  const rule = readReconcile(...given);
  return rule ? { reconcile: { ...rule, site: document.locate([...at, 'reconcile', 'tool']) } } : {};
}

/** Notes what a call's rule reads of its probe's result, so that it can be checked against the probe's output schema. */
export function traceProbeReads({ trace }: Checking, { step, target, options }: CallBlock, at: DocumentPath): void {
  const { reconcile: rule } = options;
  const probe = rule && probeTarget(target, rule);
  if (!trace || !rule || !probe) return;
  for (const read of listProbeReads(rule))
    trace.reads.push({ ...read, step, at: [...at, 'reconcile', ...read.at], sources: [probe], isCertain: true });
}

/** The fields of the probe's result that a rule reads. Each `at` is a path within the rule. */
export function listProbeReads(rule: ReconcileRule): Pick<TracedRead, 'at' | 'offset' | 'written' | 'path'>[] {
  const inResult = [...textsIn(rule.result ?? null, ['result'])].map(([text, at]) => ({
    at,
    ...checkTemplate(text, AFTER_PROBE),
  }));
  return [{ at: ['happened'], ...checkCondition(rule.happened, AFTER_PROBE) }, ...inResult].flatMap(({ at, reads }) =>
    reads
      .filter(({ name, path }) => name === 'result' && path.length > 0)
      .map(({ name, path, offset }) => ({ at, offset, written: [name, ...path], path })),
  );
}

function* textsIn(value: Json, at: DocumentPath): Generator<readonly [text: string, at: DocumentPath]> {
  if (typeof value === 'string') yield [value, at];
  else if (isJsonList(value)) for (const [index, item] of value.entries()) yield* textsIn(item, [...at, index]);
  else if (isJsonObject(value)) for (const [key, item] of Object.entries(value)) yield* textsIn(item, [...at, key]);
}

function checkTexts(checking: Checking, value: Json, at: DocumentPath, names: readonly string[]): void {
  for (const [text, textAt] of textsIn(value, at)) {
    if (checking.report.isFull()) return;
    checkText(checking, text, textAt, names);
  }
}

function checkText(checking: Checking, text: string, at: DocumentPath, names: readonly string[]): void {
  const { document, report } = checking;
  reportProblems(checking, checkTemplate(text, names), at);
  // A probe that got such text as it is written would find nothing, and the call would be made twice.
  const [reference] =
    /\$\{[^}]{0,80}\}?|\$[A-Za-z_][\w.]{0,80}/.exec(outsideExpressions(text)) ??
    /^(?:args|result)[.[]\S{1,80}$/.exec(text) ??
    [];
  if (reference === undefined) return;
  report.error(document.locate(at), {
    code: 'bad_expression',
    message: `In "reconcile", ${quote(reference)} would stay plain text.`,
    hint: 'Write an expression, such as "${{ args.order }}". For a literal "$", write "$$".',
  });
}

function reportProblems({ document, report }: Checking, { problems }: ExpressionCheck, at: DocumentPath): void {
  for (const problem of problems)
    if (!report.isFull()) report.error(document.locateInText(at, problem.offset), problem);
}
