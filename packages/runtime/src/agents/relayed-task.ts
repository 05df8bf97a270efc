/** What the A2A server and the worker pass each other about a task that is relayed to a remote agent. */
import { isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { jsonValue } from '../json-value.ts';

// Type aliases rather than interfaces, so that they count as JSON.

/** A part as A2A 1.0 writes it. `raw` is a file's bytes in base64. */
export type AgentPart = (
  | { readonly text: string }
  | { readonly data: Json }
  | { readonly raw: string }
  | { readonly url: string }
) & { readonly filename?: string; readonly mediaType?: string; readonly metadata?: JsonObject };

export type AgentMessage = {
  readonly id: string;
  readonly role: 'user' | 'agent';
  readonly parts: readonly AgentPart[];
  readonly metadata?: JsonObject;
  readonly extensions?: readonly string[];
  readonly referenceTaskIds?: readonly string[];
  /** What an exposed agent gets beside the parts and their metadata. Its `referenceTaskIds` are the agent's own. */
  readonly request?: JsonObject;
};

export type AgentArtifact = {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly parts: readonly AgentPart[];
  readonly metadata?: JsonObject;
  readonly extensions?: readonly string[];
  /** The agent has streamed its last chunk. */
  readonly isWhole?: boolean;
  /** The index of the part at which each streamed chunk but the first begins. */
  readonly cuts?: readonly number[];
};

/** The remote task as it was last seen, with the agent's address and credentials taken out. */
export type RelayedTask = {
  readonly state: string;
  readonly message: AgentMessage | null;
  /** How many messages the agent has had from the caller. */
  readonly turn: number;
  /** The agent's other messages, each with the turn in which it came. */
  readonly history: readonly { readonly turn: number; readonly message: AgentMessage }[];
  readonly artifacts: readonly AgentArtifact[];
  readonly metadata?: JsonObject;
  /** The agent replied with a message, and made no task. */
  readonly isMessage?: boolean;
};

const metadata = z.record(z.string(), jsonValue).exactOptional();
const extensions = z.array(z.string()).exactOptional();
const cuts = z.array(z.number()).exactOptional();
const flag = z.boolean().exactOptional();
const about = { filename: z.string().exactOptional(), mediaType: z.string().exactOptional(), metadata };
const partList = z.array(
  z.union([
    z.object({ text: z.string(), ...about }),
    z.object({ raw: z.string(), ...about }),
    z.object({ url: z.string(), ...about }),
    z.object({ data: jsonValue, ...about }),
  ]),
);
const messageSchema = z.object({ id: z.string(), role: z.literal('agent'), parts: partList, metadata, extensions });

export const relayedTaskSchema: z.ZodType<RelayedTask> = z.object({
  state: z.string(),
  turn: z.int(),
  message: messageSchema.nullable(),
  history: z.array(z.object({ turn: z.int(), message: messageSchema })),
  artifacts: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      description: z.string(),
      parts: partList,
      metadata,
      extensions,
      isWhole: flag,
      cuts,
    }),
  ),
  metadata,
  isMessage: flag,
});

/** An answer to a remote agent's question that has this field is a whole message, `{parts, metadata, request}`. */
export const WHOLE_MESSAGE = 'a2a_message';

/** The arguments of the `a2a` step that would send these parts, so that one policy judges both alike. */
export function stepArgumentsOf(parts: readonly AgentPart[]): JsonObject {
  const texts = parts.flatMap((part) => ('text' in part ? [part.text] : []));
  const data = parts.flatMap((part) => ('data' in part ? [part.data] : []));
  const message = texts.length > 0 && { message: texts.join('\n') };
  const [first] = data;
  if (first === undefined) return { ...message };
  if (data.length > 1) return { ...message, input: data };
  const namesSkill = isJsonObject(first) && Object.keys(first).toSorted().join() === 'input,skill';
  return { ...message, ...(namesSkill ? first : { input: first }) };
}

export function isFilePart(part: AgentPart): boolean {
  return 'raw' in part || 'url' in part;
}
