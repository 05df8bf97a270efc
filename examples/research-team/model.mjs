// Stands in for a model, so that the example needs no key. It speaks OpenAI's chat API, and plays each agent by a script.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** @typedef {{ role: string, content: string }} Message */
/** @typedef {{ messages: Message[], stream?: boolean }} Chat */
/** @typedef {string | [tool: string, values: object]} Reply */

/**
 * @param {Message[]} messages
 * @returns {Reply}
 */
function play(messages) {
  const instructions = messages[0]?.content ?? '';
  const questions = messages.filter(({ role }) => role === 'user');
  const asked = questions.at(-1) ?? { role: 'user', content: '' };
  const question = asked.content;
  const [first, second] = messages
    .slice(messages.indexOf(asked))
    .flatMap((one) => (one.role === 'tool' ? [one.content] : []));

  if (instructions.startsWith('List')) {
    if (first === undefined) return ['files__list_directory', { path: '.' }];
    const file = first.match(/\w+\.md/g)?.find((name) => question.toLowerCase().includes(name.slice(0, -4)));
    if (file === undefined) return 'The library has nothing on that.';
    if (second === undefined) return ['files__read_text_file', { path: file }];
    return `${file} says: ${second.replace(/^\{"content":"|(\\n)?"\}$/g, '')}`;
  }
  if (instructions.startsWith('Store')) {
    const entities = [{ name: question.split(' ')[0], entityType: 'finding', observations: [question] }];
    return first === undefined ? ['memory__create_entities', { entities }] : 'It is filed.';
  }
  if (/\b(before|earlier)\b/.test(question))
    return questions.length > 1 ? `You first asked: ${questions[0]?.content}` : 'This is your first question.';
  if (first === undefined) return ['ask_searcher', { message: question }];
  return second === undefined && first.includes('.md says') ? ['ask_archivist', { message: first }] : first;
}

const server = createServer((request, response) => {
  const answer = async () => {
    const body = await text(request);
    /** @type {Chat} */
    const { messages, stream } = JSON.parse(body);
    const reply = play(messages);
    const id = `call_${messages.length}`;
    const message =
      typeof reply === 'string'
        ? { role: 'assistant', content: reply }
        : {
            role: 'assistant',
            tool_calls: [
              { index: 0, id, type: 'function', function: { name: reply[0], arguments: JSON.stringify(reply[1]) } },
            ],
          };
    const choice = {
      index: 0,
      [stream ? 'delta' : 'message']: message,
      finish_reason: typeof reply === 'string' ? 'stop' : 'tool_calls',
    };
    const usage = { prompt_tokens: body.length >> 2, completion_tokens: JSON.stringify(reply).length >> 2 };
    const whole = JSON.stringify({ id, choices: [choice], usage });
    response.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
    response.end(stream ? `data: ${whole}\n\ndata: [DONE]\n\n` : whole);
  };
  answer().catch(() => response.writeHead(400).end('This model knows only the research team.'));
});
await once(server.listen(Number(process.env.MODEL_PORT ?? 7353), '127.0.0.1'), 'listening');
const address = server.address();
console.log(`The scripted model is at http://127.0.0.1:${typeof address === 'object' ? address?.port : address}`);
