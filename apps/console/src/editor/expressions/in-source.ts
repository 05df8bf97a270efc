import {
  type Block,
  isJsonObject,
  type Json,
  type JsonObject,
  listBlocks,
  type Plan,
  resolveToolName,
  type ToolCatalog,
} from '@belay/workflow-model';
import { isMap, isPair, isScalar, isSeq, parseDocument, type Scalar, type YAMLMap } from 'yaml';
import { knownOf, type Offer, offersAfter, openExpression } from './complete.ts';
import { type Known, knownFrom, type Scope, scopeOf } from './scope.ts';

/** Where each format evaluates `${{ }}`, as paths like `.nodes.0.params.path`. */
const EVALUATED = { graph: /^\.nodes\.\d+(?:\.compensate)?\.params\b/, steps: /^\.steps\./, guide: /^\.jobs\./ };
const CONDITION = /^\.steps\.\d+(?:\.(?:do|branches)\.\d+)*\.(?:while|routes\.\d+\.when)(?:\.not|\.(?:all|any)\.\d+)*$/;
const WEBHOOK = /^\.triggers(?:\.\d+)?\.webhook\.(if$|input\b)/;
const WEBHOOK_SCOPE: Scope = new Map([
  ['body', { detail: 'what was delivered' }],
  ['now', { detail: 'the time of the delivery' }],
]);

export interface Surroundings {
  /** That of the last text that could be read. */
  readonly plan: Plan | undefined;
  readonly catalog: ToolCatalog | undefined;
  /** A step's result in the trial run. */
  readonly seen: (step: string) => Json | undefined;
}

interface Place {
  readonly path: string;
  /** The mappings around the text, outermost first. */
  readonly around: readonly YAMLMap[];
  readonly text: Scalar;
}

/** What may be typed at the caret of a workflow's source, which is YAML or JSON and may be unfinished. */
export function offersInSource(source: string, caret: number, given: Surroundings, isAsked = false): Offer[] {
  const { plan } = given;
  const place = plan && placeOf(parseDocument(source, { uniqueKeys: false }).contents, caret, '', []);
  if (!place) return [];
  const before = textBefore(source, place.text, caret);
  if (before === undefined) return [];
  const hook = WEBHOOK.exec(place.path)?.[1];
  if (!hook && !EVALUATED[plan.format].test(place.path)) return [];
  const isBare = (hook === 'if' || CONDITION.test(place.path)) && !before.includes('$');
  const typed = isBare ? before : openExpression(before);
  if (typed === undefined) return [];
  const line = source.slice(0, caret).split('\n').length;
  const scope = hook ? WEBHOOK_SCOPE : scopeAt(place, line, plan, given);
  return offersAfter(typed, scope, { isAsked, quote: place.text.type === 'QUOTE_SINGLE' ? '"' : "'" });
}

function placeOf(node: unknown, caret: number, path: string, around: readonly YAMLMap[]): Place | undefined {
  if (isScalar(node)) return { path, around, text: node };
  if (!isMap(node) && !isSeq(node)) return undefined;
  const startOf = (part: unknown) => (isScalar(part) || isMap(part) || isSeq(part) ? part.range?.[0] : undefined);
  const items: unknown[] = node.items;
  const index = items.findLastIndex((item) => (startOf(isPair(item) ? item.key : item) ?? caret + 1) <= caret);
  const item = items[index];
  if (!isMap(node) || !isPair(item)) return placeOf(item, caret, `${path}.${index}`, around);
  return placeOf(item.value, caret, `${path}.${isScalar(item.key) ? item.key.source : ''}`, [...around, node]);
}

/** A value up to the caret, without its quotes and escapes. Undefined if the caret is outside it. */
function textBefore(source: string, { range, type }: Scalar, caret: number): string | undefined {
  const [start = 0, end = 0] = range ?? [];
  // Spaces at the end of an unquoted text are not yet part of it.
  if (caret < start || /[^ ]/.test(source.slice(end, caret))) return undefined;
  const written = source.slice(start, caret);
  if (type === 'PLAIN') return written;
  if (type === 'QUOTE_SINGLE')
    return /^'(?:[^']|'')*$/.test(written) ? written.slice(1).replaceAll("''", "'") : undefined;
  if (type !== 'QUOTE_DOUBLE') return /\n(.*)/s.exec(written)?.[1];
  if (!/^"(?:[^"\\]|\\.)*$/s.test(written)) return undefined;
  return written.slice(1).replace(/\\(.)/gs, (_, mark: string) => ('"\\'.includes(mark) ? mark : ' '));
}

function scopeAt(
  { around, path }: Place,
  line: number,
  plan: Plan,
  { catalog = new Map(), seen }: Surroundings,
): Scope {
  const blocks = listBlocks(plan.root);
  const resultOf = (name: string): Known => {
    const block = blocks.find((each) => (plan.format === 'steps' ? each.output : each.step) === name);
    if (!block) return { detail: '' };
    const schema = block.outputSchema ?? outputSchemaOf(block, plan, catalog);
    // A guide's step that goes over a list gives a list of its calls' results.
    const isList =
      plan.format === 'guide' && blocks.some((each) => each.kind === 'each' && listBlocks(each).includes(block));
    const result = block.step === undefined ? undefined : seen(block.step);
    return knownFrom(isList ? { type: 'array', items: schema ?? {} } : schema, result, schema);
  };
  const scope = scopeOf(plan, plan.format === 'graph' ? textAt(around[1], 'id') : undefined, resultOf);
  if (plan.format === 'guide') {
    // The step that is being written is the last one that starts above the caret.
    const above = blocks.filter(({ position }) => position && position.line <= line).map(({ step }) => step);
    const started = [...(scope.get('steps')?.fields?.() ?? [])].filter(([slug]) => above.includes(slug));
    const earlier = started.slice(0, -1);
    scope.set('steps', { detail: 'earlier results', fields: () => new Map(earlier) });
    scope.set('previous', { ...earlier.at(-1)?.[1], detail: 'the latest result' });
    scope.delete('item');
  }
  // A loop's item and index exist only inside it.
  for (const block of blocks)
    if (block.kind === 'each') for (const name of [block.as, block.indexAs]) scope.delete(name);
  for (const step of around) {
    const isLoopStep = plan.format === 'steps' && textAt(step, 'type') === 'loop' && step.has('over');
    const loop: unknown = plan.format === 'guide' ? step.get('loop') : isLoopStep && step;
    if (!isMap(loop) || !loop.has('over')) continue;
    const item = listOf(textAt(loop, 'over') ?? '', scope)?.item?.();
    scope.set(textAt(loop, isLoopStep ? 'as' : 'item') ?? 'item', { ...item, detail: "the loop's item" });
    if (isLoopStep) scope.set(textAt(loop, 'index_as') ?? 'index', { detail: 'a number' });
  }
  const owner = path.includes('.compensate.') ? around.find((step) => step.has('compensate')) : undefined;
  const undone = owner && blocks.find(({ step }) => step === textAt(owner, 'id'));
  if (undone?.step !== undefined) {
    const schema = undone.outputSchema ?? outputSchemaOf(undone, plan, catalog);
    const written: unknown = ['arguments', 'params', 'input'].map((key) => owner?.get(key)).find(isMap);
    const names = isMap(written) ? written.items.flatMap(({ key }) => (isScalar(key) ? [String(key.value)] : [])) : [];
    scope.set('args', {
      detail: "the call's arguments",
      fields: () => new Map(names.map((name) => [name, { detail: '' }])),
    });
    scope.set('result', { ...knownFrom(schema, seen(undone.step)), detail: "the call's result" });
  }
  return scope;
}

function textAt(mapping: YAMLMap | undefined, key: string): string | undefined {
  const value = mapping?.get(key);
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

/** What a loop goes over, which is an expression or a reference. */
function listOf(over: string, scope: Scope): Known | undefined {
  if (over.startsWith('${{')) return knownOf(over.slice(3, -2), scope);
  const whole: Known = { detail: '', fields: () => scope };
  const names: string[] = over.match(/[^\s${}.[\]]+/g) ?? [];
  return names.reduce<Known | undefined>((known, name) => known?.item?.() ?? known?.fields?.().get(name), whole);
}

function outputSchemaOf(block: Block, plan: Plan, catalog: ToolCatalog): JsonObject | undefined {
  if (plan.format === 'guide') {
    const name = plan.toolNames?.find(({ call }) => call?.step === block.step)?.name;
    const found = name === undefined ? undefined : resolveToolName(name, catalog);
    return found?.kind === 'found' && isJsonObject(found.tool.outputSchema) ? found.tool.outputSchema : undefined;
  }
  const target = block.kind === 'call' ? block.target : undefined;
  if (target?.kind !== 'tool' && target?.kind !== 'service') return undefined;
  const [server, tool] = target.kind === 'tool' ? [target.server, target.tool] : [target.service, target.method];
  const listing = catalog.get(server);
  return listing?.status === 'up' ? listing.tools.find(({ name }) => name === tool)?.outputSchema : undefined;
}
