/** How one JSON Schema is compared with its successor. */
export interface Comparison {
  /** A caller writes an `input` and reads an `output`, so opposite changes hurt. */
  readonly side: 'input' | 'output';
  /** The documents that each schema's `$ref`s point into. */
  readonly roots: readonly [before: object, after: object];
  /** By pair of schemas. A pair that is still being compared further up has none, which ends a recursion. */
  readonly known?: Map<unknown, Map<unknown, string[]>>;
}

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];

/** What a program that was written against `before` can no longer send, or count on receiving. */
export function schemaLosses(before, after, where: string, how: Comparison): string[] {
  const { known = new Map() } = how;
  const byAfter = known.get(before) ?? new Map();
  if (!byAfter.has(after)) {
    known.set(before, byAfter.set(after, []));
    byAfter.set(after, choiceLosses(before, after, { ...how, known }));
  }
  return byAfter.get(after).map((loss) => where + loss);
}

function choiceLosses(before, after, how: Comparison): string[] {
  const [old, current] = [alternatives(before, how.roots[0]), alternatives(after, how.roots[1])];
  const lost = old.flatMap((one) => {
    const fitting = current.filter((other) => covers(other, one) || (how.side === 'output' && !one.type));
    const [nearest] = fitting
      .map((other) => alternativeLosses(one, other, how))
      .toSorted((a, b) => Number(isOtherKind(a)) - Number(isOtherKind(b)) || a.length - b.length);
    return nearest ?? [` can no longer be ${one.type ?? 'anything'}`];
  });
  const unexpected = how.side === 'output' ? current.filter((other) => !old.some((one) => covers(one, other))) : [];
  return [...lost, ...unexpected.map(({ type }) => ` can now be ${type ?? 'anything'}`)];
}

/** An alternative that has another `type` is no successor, however alike the two are. */
const isOtherKind = (losses: string[]) => losses.some((loss) => loss.startsWith('.type lost the value'));

/** The schema as a list of schemas that have at most one type each, however it spells the choice. */
function alternatives(schema, root) {
  if (schema === false) return [];
  const { $ref, anyOf, oneOf, allOf, nullable, ...own } = typeof schema === 'object' ? schema : {};
  if (nullable) return [...alternatives({ ...schema, nullable: false }, root), { type: 'null' }];
  const target = $ref?.split('/').reduce((parent, key) => (key === '#' ? root : parent[key]), root);
  const choices = target ? [target] : (anyOf ?? oneOf);
  const found = choices
    ? choices.flatMap((choice) => alternatives(choice, root)).map((choice) => merge(own, choice))
    : [own.type].flat().map((type) => ({ ...own, type }));
  return (allOf ?? []).reduce(
    (all, part) => all.flatMap((one) => alternatives(part, root).map((other) => merge(one, other))),
    found,
  );
}

const merge = (one, other) => ({
  ...one,
  ...other,
  type: other.type ?? one.type,
  properties: { ...one.properties, ...other.properties },
  required: [...(one.required ?? []), ...(other.required ?? [])],
});

const covers = (wide, narrow) =>
  !wide.type || wide.type === narrow.type || (wide.type === 'number' && narrow.type === 'integer');

const valuesOf = (schema) => (schema.enum ?? ('const' in schema ? [schema.const] : undefined))?.map(JSON.stringify);

export const missingFrom = (kept, old) => (old ?? []).filter((name) => !kept?.includes(name));

function alternativeLosses(before, after, how: Comparison): string[] {
  const inner = (key, suffix) =>
    typeof before[key] === 'object' || (how.side === 'input' && after[key] !== undefined && before[key] !== false)
      ? schemaLosses(before[key], after[key], suffix, how)
      : [];
  return [
    ...missingFrom(valuesOf(after) ?? valuesOf(before), valuesOf(before)).map((value) => ` lost the value ${value}`),
    ...Object.entries(before.properties ?? {}).flatMap(([name, field]) =>
      after.properties?.[name] === undefined
        ? [`.${name} is gone`]
        : schemaLosses(field, after.properties[name], `.${name}`, how),
    ),
    ...inner('items', '[]'),
    ...inner('additionalProperties', '.*'),
    ...(how.side === 'input'
      ? newDemands(before, after)
      : missingFrom(after.required, before.required)
          .filter((name) => after.properties?.[name])
          .map((name) => `.${name} may now be left out`)),
  ];
}

function newDemands(before, after): string[] {
  const tightened = [
    ...LOWER_BOUNDS.filter((key) => after[key] > (before[key] ?? -Infinity)),
    ...UPPER_BOUNDS.filter((key) => after[key] < (before[key] ?? Infinity)),
    ...['pattern', 'format'].filter((key) => after[key] !== undefined && after[key] !== before[key]),
    ...(valuesOf(after) && !valuesOf(before) ? ['enum'] : []),
  ];
  return [
    ...missingFrom(before.required, after.required).map((name) => `.${name} is now required`),
    ...tightened.map((key) => ` has a stricter ${key}`),
  ];
}
