import { formatPath, isJsonList, isJsonObject, type Json, jsonEquals, ownField } from '@belay/workflow-model';

const MOST_SHOWN = 10;
const LONGEST_VALUE = 200;
const CONTEXT = 40;

type Path = readonly (string | number)[];

/** One line for each place where two values differ. */
export function differences(name: string, expected: Json, actual: Json): string[] {
  const lines: string[] = [];
  for (const line of walk([name], expected, actual)) {
    if (lines.length === MOST_SHOWN) return [...lines, `${name} differs in more places`];
    lines.push(line);
  }
  return lines;
}

function* walk(path: Path, expected: Json | undefined, actual: Json | undefined): Generator<string> {
  if (isJsonList(expected) && isJsonList(actual)) {
    for (let index = 0; index < Math.max(expected.length, actual.length); index++)
      yield* walk([...path, index], expected[index], actual[index]);
  } else if (isJsonObject(expected) && isJsonObject(actual)) {
    for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)]))
      yield* walk([...path, key], ownField(expected, key), ownField(actual, key));
  } else if (!jsonEquals(expected, actual)) {
    const [wanted, got] = [show(expected), show(actual)];
    // Long texts are shown from just before their first difference.
    const isLong = Math.max(wanted.length, got.length) > LONGEST_VALUE;
    const from = isLong ? Math.max(0, sharedStart(wanted, got) - CONTEXT) : 0;
    yield `${formatPath(path)}: expected ${excerpt(wanted, from)}, got ${excerpt(got, from)}`;
  }
}

export function sharedStart(a: ArrayLike<string>, b: ArrayLike<string>): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function show(value: Json | undefined): string {
  return value === undefined ? 'nothing' : JSON.stringify(value);
}

/**
 * A short part of a text. It is copied through an array, because a slice of a string would keep the whole string in
 * memory.
 */
export function excerpt(text: string, from = 0, length = LONGEST_VALUE): string {
  const part = Array.from(text.slice(from, from + length)).join('');
  return `${from > 0 ? '...' : ''}${part}${text.length > from + length ? '...' : ''}`;
}
