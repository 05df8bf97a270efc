import { isMap, isScalar } from 'yaml';
import type { DocumentPath } from '../diagnostics/report.ts';
import { quote } from '../diagnostics/wording.ts';
import { STEP_TYPES } from '../formats/steps/step-types/index.ts';
import type { Trace } from '../formats/trace.ts';
import { asList } from '../shape/coerce.ts';
import { isJsonObject, type Json } from '../values/json.ts';
import { extentOf, keyOf, type Rewrite, type Syntax } from './syntax.ts';

export function addVersion(syntax: Syntax): Rewrite[] {
  const top = syntax.find([]);
  if (!isMap(top) || syntax.pairOf(top, 'schema_version')) return [];
  const next = top.items.find((pair) => keyOf(pair) !== '$schema');
  const { start } = extentOf(next?.key);
  const before = syntax.text.slice(syntax.lineStart(start), start);
  const gap = before.trim() === '' ? syntax.newline + before : ' ';
  const text = `${syntax.word('schema_version')}: 1${top.flow ? ',' : ''}${gap}`;
  return [{ at: [], message: 'Added "schema_version: 1".', edits: [{ start, end: start, text }] }];
}

/** Only where the format wants a boolean: the `yes` in a tool's arguments is text. */
export function spellBooleans(syntax: Syntax, booleans: Trace['booleans']): Rewrite[] {
  return [...new Map(booleans.map((found) => [JSON.stringify(found.at), found])).values()].flatMap(({ at, value }) => {
    const node = syntax.find(at);
    if (!isScalar(node)) return [];
    const message = `Replaced ${quote(String(node.value))} with ${value}.`;
    return [{ at, message, edits: [{ ...extentOf(node), text: String(value) }] }];
  });
}

/** `steps` is a list of steps, at `at`. */
export function renameTargetAgents(syntax: Syntax, steps: Json | undefined, at: DocumentPath): Rewrite[] {
  return asList(steps).flatMap((step, index) => {
    if (!isJsonObject(step) || typeof step.type !== 'string') return [];
    const [path, type] = [[...at, index], step.type.trim().toLowerCase()];
    const nested = STEP_TYPES.get(type)?.nests?.key;
    if (nested !== undefined) return renameTargetAgents(syntax, step[nested], [...path, nested]);
    const pair = type === 'handoff' ? syntax.pairOf(syntax.find(path), 'target_agent') : undefined;
    if (!pair) return [];
    const edits = [{ ...extentOf(pair.key), text: syntax.word('to') }];
    return [{ at: [...path, 'target_agent'], message: 'Renamed "target_agent" to "to".', edits }];
  });
}
