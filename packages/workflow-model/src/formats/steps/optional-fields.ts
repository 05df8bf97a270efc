import type { InputDeclaration } from '../../plan/plan.ts';
import { isJsonObject } from '../../values/json.ts';
import type { Outline } from './outline.ts';

/** By type of step: the fields that Belay itself puts in the result only sometimes. */
const IN_RESULTS = new Map([
  ['approval', ['comment']],
  ['guardrail', ['check_type', 'reason']],
]);

/** The fields that are known to be optional, by variable. The absence of one of these cannot be a typo. */
export function findOptionalFields(outline: Outline, inputs: readonly InputDeclaration[]): Map<string, Set<string>> {
  const optional = new Map([
    ['input', new Set(inputs.filter(({ required }) => !required).map(({ name }) => name))],
    ['_last_error', new Set(['outcome'])],
  ]);
  for (const { type, written } of outline.all) {
    const fields = IN_RESULTS.get(type);
    const output = isJsonObject(written) ? written.output : undefined;
    const name = isJsonObject(output) ? output.key : output;
    if (fields && typeof name === 'string') optional.set(name, new Set([...(optional.get(name) ?? []), ...fields]));
  }
  return optional;
}
