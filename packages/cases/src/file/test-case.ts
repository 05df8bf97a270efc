import type { FoundEvent } from '@belay/engine';
import type { DocumentPath, Json, JsonObject, Launch, Position } from '@belay/workflow-model';
import type { z } from 'zod';
import type { caseSchema, errorSchema, Mock, TimelineEntry, ToolFacts } from './schema.ts';

/** What a case says under one key. One value serves every visit, and a list gives one per visit. */
export interface Entry<Value> {
  readonly key: string;
  readonly values: readonly Value[];
  readonly isList: boolean;
}

/** By step id, by `step.tool` for an agent's tool, or by path. */
export interface Keyed<Value> {
  readonly byName: ReadonlyMap<string, Entry<Value>>;
  readonly byPath: ReadonlyMap<string, Entry<Value>>;
}

type WrittenExpectation = NonNullable<z.output<typeof caseSchema>['expect']>;

export interface Expectation {
  readonly status: NonNullable<WrittenExpectation['status']>;
  readonly output: Json | undefined;
  readonly error: z.output<typeof errorSchema> | undefined;
  readonly calls: readonly string[] | undefined;
  readonly compensations: readonly string[] | undefined;
  readonly compensation: WrittenExpectation['compensation'];
  readonly arguments: Keyed<JsonObject>;
  readonly threads: WrittenExpectation['threads'];
}

export interface TestCase {
  readonly name: string;
  readonly job: string | null;
  readonly judge: Launch['judge'] | undefined;
  readonly input: JsonObject;
  readonly now: number;
  readonly runId: string;
  readonly caller: { readonly name: string; readonly roles: readonly string[]; readonly namespace: string };
  readonly tools: ReadonlyMap<string, ToolFacts>;
  readonly mocks: Keyed<Mock>;
  readonly answers: Keyed<Json>;
  readonly by: string;
  readonly timeouts: Keyed<true>;
  /** In the order in which they are sent. */
  readonly events: readonly (FoundEvent & { readonly name: string })[];
  readonly contextId: string | null;
  readonly threads: NonNullable<WrittenExpectation['threads']>;
  readonly cancel: boolean;
  readonly compensate: boolean;
  readonly timeline: readonly TimelineEntry[];
  readonly expect: Expectation;
  /** Where a part of the case is written. */
  locate(path: DocumentPath): Position;
}

export function entriesOf<Value>({ byName, byPath }: Keyed<Value>): Entry<Value>[] {
  return [...byName.values(), ...byPath.values()];
}
