import { type Checking, checkShape, type DocumentPath, isJsonObject, type Json } from '@belay/workflow-model';
import { type Mock, mockSchema } from './schema.ts';

/** Each way in which a call may end, with the keys that go with it. */
const KINDS: readonly { readonly keys: readonly (keyof Mock)[]; readonly extras?: readonly (keyof Mock)[] }[] = [
  { keys: ['result'], extras: ['undoable'] },
  { keys: ['error'], extras: ['code', 'final', 'outcome'] },
  { keys: ['timeout'] },
  { keys: ['unknown'] },
  { keys: ['unreachable'] },
  { keys: ['pending'] },
  { keys: ['asks'] },
  { keys: ['text', 'tool_calls'], extras: ['tokens'] },
  { keys: ['answer'], extras: ['tokens'] },
  { keys: ['flagged'], extras: ['categories'] },
];

const HINT = `Write { result: ... }, or one of: ${KINDS.flatMap(({ keys }) => keys)
  .slice(1)
  .join(', ')}.`;

export function readMock(checking: Checking, value: Json, at: DocumentPath): Mock | undefined {
  const refuse = (message: string, hint = HINT) => {
    checking.report.error(checking.document.locate(at), { code: 'bad_mock', message, hint });
    return undefined;
  };
  const says = (keys: readonly string[]) => isJsonObject(value) && keys.some((key) => Object.hasOwn(value, key));
  const mock = isJsonObject(value) ? checkShape(checking, mockSchema, value, at) : undefined;
  const kind = KINDS.find(({ keys }) => says(keys));
  if (!kind || !mock) return refuse('The mock does not say how the call ends.');
  const known = ['after', 'usage', ...kind.keys, ...(kind.extras ?? [])];
  const stray = Object.keys(mock).find((key) => !known.includes(key));
  const main = kind.keys.find((key) => mock[key] !== undefined);
  if (main === undefined) return refuse(`The mock needs a value for "${kind.keys.find((key) => says([key]))}".`);
  if (stray === undefined) return mock;
  return refuse(`"${stray}" does not go with "${main}".`, 'A call ends in one way. For several calls, write a list.');
}
