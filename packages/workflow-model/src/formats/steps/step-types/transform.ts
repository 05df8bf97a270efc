import { z } from 'zod';
import { didYouMean } from '../../../diagnostics/suggest.ts';
import { quote } from '../../../diagnostics/wording.ts';
import { applyStrictly, literal } from '../../../expressions/build.ts';
import type { Expression, FunctionName } from '../../../plan/expression.ts';
import { anyMapping, listOf, word } from '../../../shape/fields.ts';
import { isJsonObject, type Json } from '../../../values/json.ts';
import { ALL_VARIABLES } from '../references.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields, flowFields } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

interface Operation {
  readonly name: FunctionName;
  /** What its argument must be, unless that is a reference. Without it, the operation takes none. */
  readonly takes?: z.ZodType<Json>;
  /** What `true` or an empty key stands for. Without it, the argument must be given. */
  readonly bare?: Json;
}

const amount = z.int().min(0);

const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  Object.entries<Operation>({
    split: { name: 'split', takes: z.string(), bare: null },
    map: { name: 'pluck', takes: word },
    pluck: { name: 'pluck', takes: word },
    select: { name: 'select', takes: anyMapping },
    reject: { name: 'reject', takes: anyMapping },
    first: { name: 'first', takes: amount, bare: 1 },
    last: { name: 'last', takes: amount, bare: 1 },
    flatten: { name: 'flatten', takes: amount, bare: 1 },
    compact: { name: 'compact' },
    uniq: { name: 'unique' },
    reverse: { name: 'reverse' },
    sort: { name: 'sort', takes: word, bare: null },
    sum: { name: 'sum', takes: word, bare: null },
    count: { name: 'count' },
    keys: { name: 'keys' },
    values: { name: 'values' },
    pick: { name: 'pick', takes: listOf(z.string()) },
    omit: { name: 'omit', takes: listOf(z.string()) },
    merge: { name: 'merge', takes: anyMapping },
  }),
);

/** The operations whose argument names paths in each item, and those after which the items are still the same ones. */
const READ_ITEMS: readonly FunctionName[] = ['pluck', 'select', 'reject', 'sort', 'sum'];
const KEEP_ITEMS: readonly FunctionName[] = [
  'select',
  'reject',
  'sort',
  'first',
  'last',
  'compact',
  'unique',
  'reverse',
];

const schema = z.strictObject({
  ...baseFields('transform'),
  input: word.optional().describe('A path without "$". Default: all variables.'),
  expression: anyMapping
    .meta({ type: 'object', propertyNames: { enum: [...OPERATIONS.keys()] } })
    .describe('Operations, applied in the order in which they are written.'),
  ...flowFields,
});

export const transform = stepType(schema, ({ input, expression }, step) => {
  let result = input === undefined ? ALL_VARIABLES : step.variables.field(input, ['input']);
  let source: Expression | undefined = result;
  const used = new Set<string>();
  for (const [key, argument] of Object.entries(expression)) {
    const name = key.toLowerCase();
    const operation = OPERATIONS.get(name);
    if (operation && !used.has(name)) {
      result = compileOperation(step, operation, key, result, argument);
      used.add(name);
      if (source && READ_ITEMS.includes(operation.name)) noteItemReads(step, source, key, argument);
      if (!KEEP_ITEMS.includes(operation.name)) source = undefined;
    } else if (operation) {
      const problem = { code: 'duplicate_key', message: `"${name}" is here twice.`, hint: 'Use a second step.' };
      step.error(['expression', key], problem, 'key');
    } else if (!step.checking.report.isFull()) {
      const hint = didYouMean(key, OPERATIONS.keys()) ?? `The operations are ${[...OPERATIONS.keys()].join(', ')}.`;
      const message = `Unknown operation ${quote(key)}.`;
      step.error(['expression', key], { code: 'unknown_operation', message, hint }, 'key');
    }
  }
  return { block: { kind: 'set', ...step.header, assignments: [], result } };
});

function compileOperation(
  step: StepContext,
  { name, takes, bare }: Operation,
  key: string,
  subject: Expression,
  argument: Json,
): Expression {
  const at = ['expression', key];
  const isBare = argument === null || argument === true || argument === '' || isEmptyCollection(argument);
  if (!takes) return isBare || step.check(z.boolean(), argument, at) ? applyStrictly(name, subject) : subject;
  if (bare !== undefined && argument === false) return subject;
  if (bare !== undefined && isBare) return applyStrictly(name, subject, literal(bare));
  if (argument === null || typeof argument === 'boolean') {
    const hint = `Give it ${takes === word ? 'a path' : takes === anyMapping ? 'a mapping' : 'a list of fields'}.`;
    step.error(at, { code: 'bad_value', message: `${quote(key)} needs an argument.`, hint });
    return subject;
  }
  const isComputed = typeof argument === 'string' && argument.includes('$');
  const checked = isComputed ? argument : step.check(takes, argument, at);
  const given = [subject, step.variables.value(checked ?? null, at)];
  // A field that is absent needs no omitting, and variables and inputs may be unset. Each may still be a typo.
  const isWholeInput = subject.kind === 'path' && subject.root.kind === 'input' && subject.path.length === 0;
  const mayBeAbsent = name === 'omit' || (name === 'pick' && (subject === ALL_VARIABLES || isWholeInput));
  return { kind: 'function', name, arguments: given, onMissing: mayBeAbsent ? 'warn' : 'fail' };
}

function noteItemReads(step: StepContext, list: Expression, key: string, argument: Json): void {
  if (isJsonObject(argument)) {
    for (const path of Object.keys(argument)) step.variables.readItems(list, path, ['expression', key, path]);
  } else if (typeof argument === 'string' && argument.trim() !== '' && !argument.includes('$')) {
    step.variables.readItems(list, argument.trim(), ['expression', key]);
  }
}

function isEmptyCollection(value: Json): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}
