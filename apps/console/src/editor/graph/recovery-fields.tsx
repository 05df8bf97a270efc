import { isJsonObject, type Json, type JsonObject, reconcileSchema, toJsonSchema } from '@belay/workflow-model';
import { ChevronRight } from 'lucide-react';
import type { FieldPath } from '../../schema-form/form-context.tsx';
import { SchemaForm } from '../../schema-form/schema-form.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { type GraphNode, isAgentCall } from './graph-document.ts';

const RECONCILE = toJsonSchema(reconcileSchema, 'Reconcile');

/** The usual keys. The form also shows and keeps any other that the node has. */
function compensateSchema(node: GraphNode): JsonObject {
  const [what, where] = isAgentCall(node) ? ['skill', 'agent'] : ['tool', 'mcp_server'];
  const properties = {
    [what]: { type: 'string', description: 'What undoes this call if the run does not complete.' },
    [where]: { type: 'string', description: "Default: this node's." },
    params: { type: 'object', description: 'The arguments, such as { "id": "${{ result.id }}" }.' },
  };
  return { type: 'object', properties };
}

interface RecoveryProps {
  readonly node: GraphNode;
  readonly set: (changes: Record<string, Json | undefined>) => void;
  readonly errorAt: (path: FieldPath) => string | undefined;
}

/** A node's `compensate` and `reconcile`. */
export function RecoveryFields({ node, set, errorAt }: RecoveryProps) {
  const sections = [
    { key: 'compensate', title: 'Undo if the run fails', schema: compensateSchema(node) },
    { key: 'reconcile', title: 'Check after a crash', schema: RECONCILE },
  ];
  return sections.map(({ key, title, schema }) => {
    const value = node.fields[key] ?? undefined;
    return (
      <details key={key} className="group border-t pt-3">
        <summary className="flex items-center gap-1.5 font-medium">
          <ChevronRight className="size-4 text-muted-foreground group-open:rotate-90" />
          {title}
          {value !== undefined && <Badge tone="primary">Set</Badge>}
        </summary>
        <div className="space-y-3 pt-3">
          <SchemaForm
            label={key}
            schema={schema}
            value={value}
            errorAt={(path) => errorAt([key, ...path])}
            onChange={(next) => set({ [key]: isJsonObject(next) && Object.keys(next).length === 0 ? undefined : next })}
          />
          {value !== undefined && (
            <Button size="sm" onClick={() => set({ [key]: undefined })}>
              Remove {key}
            </Button>
          )}
        </div>
      </details>
    );
  });
}
