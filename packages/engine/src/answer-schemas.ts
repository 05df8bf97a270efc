import type { JsonObject } from '@belay/workflow-model';

const decision = { approved: { type: 'boolean' }, comment: { type: 'string' } };

function objectOf(properties: JsonObject, required: string): JsonObject {
  return { type: 'object', properties, required: [required], additionalProperties: false };
}

export const APPROVAL_ANSWER = objectOf(decision, 'approved');

export const GATE_ANSWER = objectOf({ ...decision, arguments: { type: 'object' } }, 'approved');

export const RESOLUTION_ANSWER = objectOf(
  { resolution: { enum: ['retry', 'fail', 'result'] }, result: {}, comment: { type: 'string' } },
  'resolution',
);
