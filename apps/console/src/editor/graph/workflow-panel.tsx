import { isJsonObject, type Json, ownField } from '@belay/workflow-model';
import { ChevronRight, Plus, Trash2 } from 'lucide-react';
import { withField } from '../../schema-form/field-shape.ts';
import { SchemaForm } from '../../schema-form/schema-form.tsx';
import { Button } from '../../ui/button.tsx';
import { Field, Input, Textarea } from '../../ui/fields.tsx';
import { type Change, renameInput, setTop } from './edits.ts';
import { type Graph, wordOf } from './graph-document.ts';
import { NameField } from './name-field.tsx';

const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object'];

function declarationSchema(input: Json): Json {
  const type = isJsonObject(input) ? wordOf(input.type) : '';
  const properties = {
    type: { title: 'Type', enum: TYPES },
    description: { title: 'Description', type: 'string' },
    default: { title: 'Default', ...(TYPES.includes(type) && { type }) },
    required: { title: 'Required', type: 'boolean', description: 'True unless there is a default.' },
  };
  return { type: 'object', properties };
}

/** Shown while no node is selected. */
export function WorkflowPanel({ graph, change }: { readonly graph: Graph; readonly change: Change }) {
  const { top } = graph;
  const inputs = isJsonObject(top.inputs) ? top.inputs : {};
  const set = (key: string, value: Json | undefined) =>
    change((now) => setTop(now, key, value), `${key} ${document.activeElement?.id}`);
  const setInput = (name: string, input: Json | undefined) => {
    const next = withField(inputs, name, input);
    set('inputs', Object.keys(next).length > 0 ? next : undefined);
  };
  const addInput = () => {
    let count = 1;
    while (ownField(inputs, `input${count}`) !== undefined) count++;
    setInput(`input${count}`, { type: 'string' });
  };
  const text = (value: Json | undefined) => (typeof value === 'string' ? value : wordOf(value));
  return (
    <div className="space-y-5 p-4">
      <h2 className="flex h-8 items-center font-semibold">Workflow</h2>
      <Field label="Name" required error={wordOf(top.name) ? undefined : 'A workflow needs a name.'}>
        {(control) => (
          <Input {...control} value={text(top.name)} onChange={({ target }) => set('name', target.value)} />
        )}
      </Field>
      <Field label="Description">
        {(control) => (
          <Textarea
            {...control}
            className="min-h-16"
            value={text(top.description)}
            onChange={({ target }) => set('description', target.value || undefined)}
          />
        )}
      </Field>
      <div className="space-y-3 border-t pt-4">
        <h3 className="font-medium">Inputs</h3>
        <p className="-mt-2 text-xs text-muted-foreground">
          A run asks for these, and a node reads them as <code className="font-mono">{'${params.name}'}</code>.
        </p>
        {Object.entries(inputs).map(([name, input], index) => (
          <div
            key={index}
            role="group"
            aria-label={`Input ${name}`}
            className="relative space-y-3 rounded-xl border p-3"
          >
            <NameField
              label="Input name"
              value={name}
              taken={Object.keys(inputs)}
              onRename={(to) => change((now) => renameInput(now, name, to))}
            />
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Remove the input ${name}`}
              className="absolute top-2 right-2 size-7"
              onClick={() => setInput(name, undefined)}
            >
              <Trash2 />
            </Button>
            <details className="group">
              <summary className="flex items-center gap-1 text-xs text-muted-foreground">
                <ChevronRight className="size-3.5 group-open:rotate-90" /> Type, default and description
              </summary>
              <div className="pt-3">
                <SchemaForm
                  label="Declaration"
                  schema={declarationSchema(input)}
                  value={input ?? undefined}
                  onChange={(next) => setInput(name, next ?? {})}
                />
              </div>
            </details>
          </div>
        ))}
        <Button size="sm" onClick={addInput}>
          <Plus /> Add an input
        </Button>
      </div>
    </div>
  );
}
