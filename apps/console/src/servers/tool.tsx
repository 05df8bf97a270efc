import type { ToolDescription } from '@belay/client';
import { isJsonObject, requiredNames } from '@belay/workflow-model';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { shapeOf } from '../schema-form/field-shape.ts';
import { Badge } from '../ui/badge.tsx';

interface ToolProps {
  readonly tool: ToolDescription;
  /** More badges. */
  readonly children?: ReactNode;
}

/** A row that opens to show the tool's arguments. */
export function Tool({ tool: { name, description, inputSchema, annotations }, children }: ToolProps) {
  const fields = Object.entries(isJsonObject(inputSchema.properties) ? inputSchema.properties : {});
  const required = requiredNames(inputSchema);
  return (
    <details className="group border-t">
      <summary className="flex items-center gap-x-3 px-4 py-2 max-sm:flex-wrap -outline-offset-2 hover:bg-muted/50">
        <ChevronRight className="size-4 shrink-0 text-muted-foreground transition-transform group-open:rotate-90" />
        <span className="max-sm:flex-1 sm:max-w-2/3 sm:min-w-44 shrink-0 font-mono text-xs/5.5 font-medium wrap-anywhere lg:min-w-64">
          {name}
        </span>
        <span className="min-w-0 flex-1 truncate text-[13px] text-muted-foreground group-open:whitespace-normal max-sm:order-last max-sm:basis-full max-sm:pl-7">
          {description}
        </span>
        {children}
        {annotations?.readOnlyHint === true ? (
          <Badge>Read-only</Badge>
        ) : (
          annotations?.idempotentHint === true && <Badge>Idempotent</Badge>
        )}
      </summary>
      <ul className="mx-4 mb-3 space-y-1.5 rounded-lg bg-muted px-3 py-2.5 text-[13px] sm:ml-11">
        {fields.length === 0 && <li className="text-muted-foreground">It takes no arguments.</li>}
        {fields.map(([field, schema]) => (
          <li key={field} className="flex flex-wrap items-baseline gap-x-3 wrap-anywhere">
            <code className="w-41 text-xs font-medium">{field}</code>
            <span className="w-32 text-xs text-muted-foreground">
              {isJsonObject(schema) && typeof schema.type === 'string' ? schema.type : 'any'}
              {required.includes(field) && ', required'}
            </span>
            <span className="flex-1 basis-48">{shapeOf(schema, inputSchema).description}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}
