// In a path, a query or a form, `true` and "true" are the same request, and an HTTP method may have no schema that says
// which of them it means. The rule's own literals then tell: `args.force == true` is also tried with "true" as true.
import { isJsonList, type Json, type JsonObject } from '@belay/workflow-model';

const LITERAL = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|\b(true|false)\b|(?<![\w.])(\d+(?:\.\d+)?)/g;
const BOOLEAN_WORDS = new Map([
  ...['true', 't', 'yes', 'y', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', 'off', '0'].map((word) => [word, false] as const),
]);

type Plain = string | number | boolean;

/** The other ways to read the arguments, in which values are replaced by the literals of `when` that they spell. */
export function readingsByLiterals(when: string, args: JsonObject): JsonObject[] {
  const literals = new Set<Plain>();
  for (const [, single, double, word, digits] of when.matchAll(LITERAL)) {
    if (digits === undefined) literals.add(single ?? double ?? word === 'true');
    else literals.add(Number(digits)).add(-Number(digits));
  }
  const hasBoolean = literals.has(true) || literals.has(false);

  function read(value: Plain, takesAnyWord: boolean): Plain {
    const text = String(value);
    const word = text.trim().toLowerCase();
    const isBoolean = hasBoolean && (takesAnyWord || word === 'true' || word === 'false');
    // A value that the rule names as it is stays so, or `args.id != '7'` would hold for "7".
    if (literals.has(value)) return value;
    if (literals.has(text)) return text;
    if (word !== '' && literals.has(Number(text))) return Number(text);
    return (isBoolean ? BOOLEAN_WORDS.get(word) : undefined) ?? value;
  }

  // "1" may be a count beside a flag, so words other than "true" and "false" get a reading of their own.
  return [false, true].flatMap((takesAnyWord) => {
    let isChanged = false;
    const fields = (object: JsonObject): JsonObject =>
      Object.fromEntries(Object.entries(object).map(([key, field]) => [key, visit(field)]));
    function visit(value: Json): Json {
      if (value === null) return value;
      if (typeof value === 'object') return isJsonList(value) ? value.map(visit) : fields(value);
      const other = read(value, takesAnyWord);
      isChanged ||= other !== value;
      return other;
    }
    const reading = fields(args);
    return isChanged ? [reading] : [];
  });
}
