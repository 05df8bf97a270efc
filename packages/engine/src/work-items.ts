import type { JsonObject } from '@belay/workflow-model';

export const ITEM_KINDS = ['approval', 'input', 'unknown_outcome', 'escalation', 'authorization'] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

const decision = { approved: { type: 'boolean' }, comment: { type: 'string' } };

function objectOf(properties: JsonObject, required: string): JsonObject {
  return { type: 'object', properties, required: [required], additionalProperties: false };
}

export const APPROVAL_ANSWER = objectOf(decision, 'approved');

/**
 * The schema of an answer to a call's approval. `inputSchema` is given only for a tool that the workflow itself
 * defines. Edited arguments for a server's tool are checked by the process that receives the answer.
 */
export function gateAnswer(inputSchema: JsonObject = { type: 'object' }): JsonObject {
  return objectOf({ ...decision, arguments: inputSchema }, 'approved');
}

/** A consent is given at the provider, so by hand it can only be declined. */
export const REFUSAL_ANSWER = objectOf({ ...decision, approved: { const: false } }, 'approved');

export const RESOLUTION_ANSWER = objectOf(
  { resolution: { enum: ['retry', 'fail', 'result'] }, result: {}, comment: { type: 'string' } },
  'resolution',
);
