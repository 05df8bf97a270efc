// The AI SDK reads a tool call's arguments with `JSON.parse`, which rounds a long id. So each long number is put in
// quotes before the SDK sees it: in the reply where a provider sends arguments as an object, else in their JSON text.
import { isJsonList, isJsonObject, type Json, ownField, parseJson, quoteLongNumbers } from '@belay/workflow-model';
import type { LanguageModelMiddleware } from 'ai';

/** Anthropic's name for the arguments, Google's, and that of servers which only resemble OpenAI's Responses API. */
const ARGUMENT_FIELDS = new Set(['input', 'args', 'arguments']);
const DATA = 'data:';

/** Quotes long numbers in tool arguments that the provider sends as JSON text. */
export const exactArguments: LanguageModelMiddleware = {
  async wrapGenerate({ doGenerate }) {
    const result = await doGenerate();
    const content = result.content.map((part) => (part.type === 'tool-call' ? withExactInput(part) : part));
    return { ...result, content };
  },
  async wrapStream({ doStream }) {
    const result = await doStream();
    const stream: typeof result.stream = result.stream.pipeThrough(
      new TransformStream({
        transform: (part, output) => output.enqueue(part.type === 'tool-call' ? withExactInput(part) : part),
      }),
    );
    return { ...result, stream };
  },
};

function withExactInput<Call extends { readonly input: string }>(call: Call): Call {
  return parseJson(call.input) === undefined ? call : { ...call, input: quoteLongNumbers(call.input) };
}

/**
 * Quotes long numbers in tool arguments that the provider sends as an object. It reads the reply as it arrives, and
 * yields whole lines.
 */
export async function* withExactArguments(reply: AsyncIterable<string>): AsyncGenerator<string> {
  let waiting = '';
  // The first character tells one JSON value from an event stream. Some servers give both the same Content-Type.
  let first: string | undefined;
  for await (const piece of reply) {
    first ??= /\S/.exec(piece)?.[0];
    const end = first === '{' ? 0 : piece.lastIndexOf('\n') + 1;
    if (end > 0) {
      yield (waiting + piece.slice(0, end)).split('\n').map(quoteInEvent).join('\n');
      waiting = '';
    }
    waiting += piece.slice(end);
  }
  yield first === '{' ? quoteInArguments(waiting) : quoteInEvent(waiting);
}

function quoteInEvent(line: string): string {
  return line.startsWith(DATA) ? DATA + quoteInArguments(line.slice(DATA.length)) : line;
}

/** Only the arguments change, since the SDK refuses a reply in which a score or a count is text. */
function quoteInArguments(json: string): string {
  const exact = quoteLongNumbers(json) === json ? undefined : parseJson(json);
  if (exact === undefined) return json;
  const rounded: Json = JSON.parse(json);
  return JSON.stringify(takeArguments(rounded, exact));
}

function takeArguments(rounded: Json, exact: Json | undefined): Json {
  if (isJsonList(rounded) && isJsonList(exact)) return rounded.map((item, index) => takeArguments(item, exact[index]));
  if (!isJsonObject(rounded) || !isJsonObject(exact)) return rounded;
  return Object.fromEntries(
    Object.entries(rounded).map(([key, part]) => {
      const other = ownField(exact, key);
      return [key, ARGUMENT_FIELDS.has(key) && isJsonObject(other) ? other : takeArguments(part, other)];
    }),
  );
}
