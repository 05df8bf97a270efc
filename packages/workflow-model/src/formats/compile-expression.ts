import type { DocumentPath, Problem, Severity } from '../diagnostics/report.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { listNames, quote } from '../diagnostics/wording.ts';
import { lookUp } from '../expressions/build.ts';
import { checkCondition, checkEmbedded, type ExpressionCheck } from '../expressions/cel/check.ts';
import { conditionIn, type Embedded } from '../expressions/cel/embedded.ts';
import { type ExpressionRead, parseExpression } from '../expressions/cel/parse.ts';
import type { Expression } from '../plan/expression.ts';
import type { Checking } from '../shape/check-shape.ts';
import { groupBy } from '../values/group-by.ts';
import { isJsonObject } from '../values/json.ts';

export const RUN_FIELDS = ['id', 'workflow_id', 'started_by', 'context_id'];

/** The text that holds an expression, and what its format makes of the names there. */
export interface ExpressionPlace {
  readonly checking: Checking;
  readonly path: DocumentPath;
  /** The names that exist. Without this, the format checks them itself. */
  readonly names?: readonly string[];
  /** The workflow's inputs, if it declares them. */
  readonly inputs: readonly string[] | undefined;
  /** By name: the fields that Belay itself sets only sometimes, such as an approval's comment. */
  readonly optionalFields?: ReadonlyMap<string, ReadonlySet<string>>;
  /** What a name stands for. Undefined leaves `input`, `run` and `now` with their usual meanings. */
  bind(name: string, reads: readonly ExpressionRead[]): Expression | undefined;
  /** Takes the errors, in place of the report. */
  refuse?(problem: Problem, offset: number): void;
}

export function compileEmbedded(place: ExpressionPlace, embedded: Embedded): Expression {
  return compile(place, embedded.source, checkEmbedded(embedded, place.names));
}

export function compileTest(place: ExpressionPlace, text: string): Expression {
  return { ...compile(place, conditionIn(text).source, checkCondition(text, place.names)), isCondition: true };
}

function compile(
  place: ExpressionPlace,
  source: string,
  { problems, reads }: ExpressionCheck,
): Extract<Expression, { kind: 'cel' }> {
  for (const { offset, ...problem } of problems) reportAt(place, 'error', offset, problem);
  const names: [string, Expression][] = [];
  for (const [name, ofName] of groupBy(reads, (read) => read.name)) {
    const bound = place.bind(name, ofName) ?? bindUsual(place, name, ofName);
    if (bound) names.push([name, bound]);
  }
  const asked = reads.flatMap(({ name, path }) => (name === 'input' ? path.slice(0, 1) : []));
  const inputs = [...new Set(asked)].filter((name) => place.inputs?.includes(name));
  const optionalFields = reads.flatMap(({ name, path: [field = ''] }) =>
    name !== 'input' && place.optionalFields?.get(name)?.has(field) ? [`${name}.${field}`] : [],
  );
  return {
    kind: 'cel',
    source: source.trim(),
    names,
    ...(inputs.length > 0 && { inputs }),
    ...(optionalFields.length > 0 && { optionalFields }),
  };
}

function bindUsual(place: ExpressionPlace, name: string, reads: readonly ExpressionRead[]): Expression | undefined {
  if (name !== 'input' && name !== 'run') return undefined;
  for (const [field, [first]] of groupBy(reads, ({ path }) => path[0])) {
    if (field === undefined || !first) continue;
    if (name === 'input') checkInputName(place, field, first.offset);
    else if (!RUN_FIELDS.includes(field)) reportAt(place, 'error', first.offset, explainRunField(field));
  }
  return name === 'input' ? lookUp({ kind: 'input' }) : readRun(place.checking);
}

export function readRun(checking: Checking): Expression {
  checking.reads?.add('run');
  return lookUp({ kind: 'launch' }, ['run']);
}

export function explainRunField(field: string): Problem {
  const hint = didYouMean(field, RUN_FIELDS) ?? `The fields are: ${listNames(RUN_FIELDS)}.`;
  return { code: 'unknown_field', message: `"run" has no field ${quote(field)}.`, hint };
}

/** A run may be given inputs that are not declared, so this is an error only if it looks like a typo, or is strict. */
function checkInputName(place: ExpressionPlace, name: string, offset: number): void {
  if (!place.inputs || place.inputs.includes(name) || place.checking.report.isFull('warning')) return;
  const near = didYouMean(name, place.inputs);
  reportAt(place, near || place.checking.unknownKeys === 'error' ? 'error' : 'warning', offset, {
    code: 'undeclared_input',
    message: `The input ${quote(name)} is not declared.`,
    hint: near ?? `Add it under "inputs", which has: ${listNames(place.inputs) || 'none'}.`,
  });
}

export function reportAt(place: ExpressionPlace, severity: Severity, offset: number, problem: Problem): void {
  const { document, report } = place.checking;
  if (severity === 'error' && place.refuse) place.refuse(problem, offset);
  else if (!report.isFull(severity)) report.add(severity, document.locateInText(place.path, offset), problem);
}

/** The names under `inputs`, in a graph or steps. */
export function declaredInputs({ document: { value } }: Checking): string[] | undefined {
  return isJsonObject(value) && isJsonObject(value.inputs) ? Object.keys(value.inputs) : undefined;
}

/** The name and path of the data that an expression gives, if it only picks that data out. */
export function dataGivenBy(expression: Expression): readonly string[] | undefined {
  return expression.kind === 'cel' ? parseExpression(expression.source).gives : undefined;
}

const REFERENCE = String.raw`\$\{[^{}]+\}|\$[A-Za-z_][\w.[\]]*`;
const OPERAND = String.raw`\(*(?:${REFERENCE}|[a-z_]\w*(?:\.\w+)+|\d+(?:\.\d+)?)\)*`;
/** A dash or a slash counts only between spaces, since those also join the parts of ids and paths. */
const ARITHMETIC = new RegExp(String.raw`^${OPERAND}(?:(?: ?[*+] ?| [-/%] )${OPERAND})+$`);
const INSIDE_REFERENCE = /(?<!\$)\$\{(?!\{)[^{}]* [-+*/%] [\d$(][^{}]*\}|(?<!\$)\$\{(?!\{)[^{}]*\*[^{}]*\}/;

/** An escaped expression, unless it begins with one of GitHub Actions' names, which the escape is mostly for. */
const AFTER_DOLLAR =
  /(?<!\$)\$\$\{\{(?! *(?:github|env|vars|secrets|inputs|matrix|needs|steps|jobs?|runner|strategy)\b)/;

/** Warns of text such as `$total * 2`, which stays text. */
export function noticeArithmetic({ document, report }: Checking, text: string, path: DocumentPath): void {
  if (AFTER_DOLLAR.test(text) && !report.isFull('warning')) {
    report.warn(document.locate(path), {
      code: 'arithmetic_as_text',
      message: '"$${{" is an escape, so what follows it stays text.',
      hint: 'For a dollar sign before an expression, write "$$${{ ... }}".',
    });
  }
  if (text.length > 200 || !/[*+]| [-/%] /.test(text) || text.includes('${{')) return;
  const readsData = /\$[{A-Za-z_]|\b(input|nodes|steps)\./.test(text) || /[a-z]\.[a-z]\w* ?[*+]/.test(text);
  if (!readsData || !(ARITHMETIC.test(text) || INSIDE_REFERENCE.test(text)) || report.isFull('warning')) return;
  report.warn(document.locate(path), {
    code: 'arithmetic_as_text',
    message: `${quote(text)} looks like arithmetic, but nothing is worked out outside "\${{ }}".`,
    hint: 'To work it out, write an expression, such as "${{ input.total * 2 }}".',
  });
}
