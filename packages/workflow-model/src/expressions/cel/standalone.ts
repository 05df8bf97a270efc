import { isJsonList, isJsonObject, type Json, type JsonObject, ownField } from '../../values/json.ts';
import { conditionIn, findExpressions, soleExpression } from './embedded.ts';
import { DEFAULT_MAX_SIZE, type EvaluateOptions, interpret } from './interpret.ts';
import { expressionError, Meter } from './meter.ts';

// Expressions outside a plan, such as a webhook's. `names` holds the values that they can read. Any failure is a
// `BelayError` with the code `expression_error`.

export function evaluateExpression(source: string, names: JsonObject, options: EvaluateOptions = {}): Json {
  return interpret(source, (name) => ownField(names, name), options);
}

/** The text may have `${{ }}` around it. It must give true or false. */
export function evaluateCondition(text: string, names: JsonObject, options: EvaluateOptions = {}): boolean {
  return evaluateExpression(conditionIn(text).source, names, { ...options, isCondition: true }) === true;
}

/** Fills in each `${{ }}` in the texts of a value. Text that is exactly one keeps its type, and `$$` gives `$`. */
export function evaluateTemplate(template: Json, names: JsonObject, options: EvaluateOptions = {}): Json {
  const shared = { maxSize: DEFAULT_MAX_SIZE, ...options, meter: options.meter ?? new Meter() };
  const unescaped = (text: string) => text.replaceAll('$$', () => '$');
  function fill(value: Json): Json {
    if (isJsonList(value)) return value.map(fill);
    if (isJsonObject(value)) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, fill(part)]));
    if (typeof value !== 'string') return value;
    const found = findExpressions(value);
    const isSole = soleExpression(value, found) !== undefined;
    let [text, copied] = ['', 0];
    for (const { start, end, source, isClosed } of found) {
      if (!isClosed) throw expressionError(source, 'it has no closing "}}"');
      const result = evaluateExpression(source, names, shared);
      if (isSole) return result;
      text += unescaped(value.slice(copied, start)) + (typeof result === 'string' ? result : JSON.stringify(result));
      if (text.length > shared.maxSize) throw expressionError(source, `a text grew past ${shared.maxSize} bytes`);
      copied = end;
    }
    return text + unescaped(value.slice(copied));
  }
  return fill(template);
}
