import { describeType, isJsonList, isJsonObject, type Json, namesInScope, type Plan } from '@belay/workflow-model';
import { shapeOf } from '../../schema-form/field-shape.ts';

/** What is known of a value before a run. Its parts are worked out on demand, since a schema may refer to itself. */
export interface Known {
  readonly detail: string;
  readonly fields?: () => Scope;
  readonly item?: () => Known;
}

export type Scope = ReadonlyMap<string, Known>;

export const KINDS = {
  text: 'text',
  number: 'a number',
  list: 'a list',
  object: 'an object',
  choice: '',
  json: '',
  any: '',
};

const DETAILS = new Map([
  ['input', "the run's input"],
  ['now', 'the time of the step'],
  ['run', 'this run'],
  ['nodes', 'earlier results'],
  ['steps', 'earlier results'],
]);

/** From a schema, and from the value that a trial run gave. */
export function knownFrom(schema: Json | undefined, seen?: Json, root: Json = schema ?? null): Known {
  const shape = shapeOf(schema, root);
  const detail = shape.description ?? (KINDS[shape.kind] || (seen === undefined ? '' : describeType(seen)));
  if (shape.kind === 'list' || isJsonList(seen)) {
    const first = isJsonList(seen) ? seen[0] : undefined;
    return { detail, item: () => knownFrom(shape.kind === 'list' ? shape.items : undefined, first, root) };
  }
  const declared = new Map(Object.entries(shape.kind === 'object' ? shape.properties : {}));
  const given = new Map(Object.entries(isJsonObject(seen) ? seen : {}));
  const part = (name: string) => [name, knownFrom(declared.get(name), given.get(name), root)] as const;
  return { detail, fields: () => new Map([...declared.keys(), ...given.keys()].map(part)) };
}

/** The names of a plan, or of one node of a graph. `resultOf` describes a node, a guide's step or a variable. */
export function scopeOf(plan: Plan, node: string | undefined, resultOf: (name: string) => Known): Map<string, Known> {
  const fieldOf = (name: string, field: string): Known => {
    if (name !== 'input') return name === 'run' ? { detail: 'text' } : resultOf(field);
    const { type = null, description = null, default: usual } = plan.inputs.find((each) => each.name === field) ?? {};
    return knownFrom({ type, description }, usual);
  };
  return new Map(
    namesInScope(plan, node).map(({ name, fields }) => {
      const isVariable =
        !DETAILS.has(name) || (plan.format === 'steps' && name !== 'input' && name !== 'now' && fields.length === 0);
      const parts = () => new Map(fields.map((field) => [field, fieldOf(name, field)]));
      return [name, isVariable ? resultOf(name) : { detail: DETAILS.get(name) ?? '', fields: parts }];
    }),
  );
}

/** Whether a path asks for a field that is not among the known ones. Where none is known, any may exist. */
export function lacks(known: Known | undefined, [name, ...rest]: readonly string[]): boolean {
  if (!known || name === undefined) return false;
  if (known.item) return lacks(known.item(), rest);
  const fields = known.fields?.();
  return fields?.has(name) ? lacks(fields.get(name), rest) : Boolean(fields?.size);
}
