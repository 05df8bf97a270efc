import type { WorkItem } from '@belay/client';
import { isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { CodeBlock } from '../ui/code.tsx';
import { Facts, Section } from '../ui/facts.tsx';

const MOST_FIELDS = 20;
const LONGEST_FIELD = 300;

export interface Call {
  /** Such as `crm.refund`. */
  readonly name: string;
  readonly server: string | undefined;
  readonly tool: string | undefined;
  readonly arguments: JsonObject;
  /** Why its outcome is not known. */
  readonly reason: string | undefined;
}

/**
 * The call that an item is about. An approval step's data is written by the workflow's author, so it is never shown as
 * a call.
 */
export function callOf({ kind, data, schema }: WorkItem): Call | undefined {
  const fields = isJsonObject(schema) && isJsonObject(schema.properties) ? schema.properties : {};
  if (kind === 'input' || (kind === 'approval' && !fields.arguments)) return undefined;
  if (!isJsonObject(data) || !isJsonObject(data.arguments)) return undefined;
  const text = (value: Json | undefined) => (typeof value === 'string' ? value : undefined);
  const names = [data.server, data.tool, data.service, data.method, data.workflow, data.agent].flatMap(
    (name) => text(name) ?? [],
  );
  return {
    name: names.join('.'),
    server: text(data.server),
    tool: text(data.tool),
    arguments: data.arguments,
    reason: text(data.reason),
  };
}

/** A few short fields read best as a list, and anything else as JSON. Values are always written as JSON, so that "5" and 5 differ. */
export function DataView({ title, value }: { readonly title: string; readonly value: Json }) {
  const fields = isJsonObject(value)
    ? Object.entries(value).map(([name, field]) => [name, JSON.stringify(field)] as const)
    : [];
  const isShort =
    fields.length > 0 && fields.length <= MOST_FIELDS && fields.every(([, text]) => text.length <= LONGEST_FIELD);
  return (
    <Section title={title}>
      {isShort ? (
        <div className="rounded-lg bg-muted px-3 py-2.5 [&_dd]:font-mono [&_dd]:text-xs/5">
          <Facts facts={Object.fromEntries(fields)} />
        </div>
      ) : (
        <CodeBlock label={title} value={value} />
      )}
    </Section>
  );
}
