import type { JsonObject } from '@belay/workflow-model';

export const ITEM_KINDS = ['approval', 'input', 'unknown_outcome', 'escalation'] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

const decision = { approved: { type: 'boolean' }, comment: { type: 'string' } };

function objectOf(properties: JsonObject, required: string): JsonObject {
  return { type: 'object', properties, required: [required], additionalProperties: false };
}

export const APPROVAL_ANSWER = objectOf(decision, 'approved');

/** `inputSchema` is that of a tool which the workflow itself describes. A server's own is checked where the answer is taken. */
export function gateAnswer(inputSchema: JsonObject = { type: 'object' }): JsonObject {
  return objectOf({ ...decision, arguments: inputSchema }, 'approved');
}

export const RESOLUTION_ANSWER = objectOf(
  { resolution: { enum: ['retry', 'fail', 'result'] }, result: {}, comment: { type: 'string' } },
  'resolution',
);
