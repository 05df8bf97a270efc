import { hash } from 'node:crypto';
import { type AgentMessage, isFilePart, type Principal, WHOLE_MESSAGE } from '@belay/runtime';
import { BelayError, isJsonObject, type Json, parseJson } from '@belay/workflow-model';

export type TaskMessage = AgentMessage;

/** Each caller has ids of their own at each agent, so that nobody can reach another's task by guessing one. */
export function keyOfMessage({ id }: Principal, agent: string, message: TaskMessage): string {
  return hash('sha256', JSON.stringify([id, message.id, ...(agent ? [agent] : [])]));
}

/** Ids are kept in text columns, which cannot hold every string. */
export function checkId(what: string, id: string): void {
  if (!/^[^\p{Cc}\p{Cs}]{1,255}$/u.test(id))
    throw new BelayError('invalid_request', `${what} must be 1 to 255 characters long, with no control characters.`);
}

/** The first data part, else the text. */
function contentOf({ parts }: TaskMessage): Json {
  const part = parts.find((candidate) => 'data' in candidate);
  return part ? part.data : parts.flatMap((candidate) => ('text' in candidate ? [candidate.text] : [])).join('\n');
}

/** The answer to a work item is one value, so a second data part would be lost. */
export function answerOf(message: TaskMessage): Json {
  if (message.parts.some(isFilePart))
    throw new BelayError('invalid_request', 'The answer has a file. This question takes a data part or text.');
  if (message.parts.filter((part) => 'data' in part).length <= 1) return contentOf(message);
  throw new BelayError('invalid_request', 'The answer has several data parts. Send all of it in one.');
}

/** The answer to a remote agent's own question, which gets the message as it is. */
export function relayedAnswerOf({ parts, metadata, request }: TaskMessage): Json {
  return { [WHOLE_MESSAGE]: { parts, ...(metadata && { metadata }), ...(request && { request }) } };
}

/** A client that can only send text may write `{skill, input}` there as JSON. */
export function requestOf(message: TaskMessage): { skill: string | null; input: Json } {
  const content = contentOf(message);
  const data = message.parts.flatMap((part) => ('data' in part ? [part.data] : []));
  const candidates = typeof content === 'string' ? [parseJson(content) ?? null] : data;
  const objects = candidates.filter(isJsonObject);
  const request = objects.find(({ skill }) => (skill ?? null) !== null);
  if (!request)
    return { skill: null, input: isJsonObject(content) && 'input' in content ? (content.input ?? null) : content };
  if (typeof request.skill !== 'string')
    throw new BelayError('invalid_request', '"skill" must be the name of a skill.');
  const stray = Object.keys(request).find((key) => key !== 'skill' && key !== 'input');
  if (stray === undefined) return { skill: request.skill, input: request.input ?? null };
  const problem = `A request has only "skill" and "input". Put ${JSON.stringify(stray.slice(0, 100))} inside "input".`;
  throw new BelayError('invalid_request', problem);
}
