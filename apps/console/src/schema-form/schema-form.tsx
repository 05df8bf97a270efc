import { isJsonList, isJsonObject, type Json, ownField } from '@belay/workflow-model';
import { Braces, Plus, X } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { Field, RequiredMark } from '../ui/fields.tsx';
import { boundsFault } from './bounds.ts';
import { Control } from './control.tsx';
import { canShow, type FieldShape, shapeOf, withField } from './field-shape.ts';
import { type FieldPath, FormContext, type FormOptions } from './form-context.tsx';

/** Below this, a value that is not there yet is asked for as JSON. A schema may contain itself. */
const DEEPEST_EMPTY = 2;

interface ValueProps {
  readonly label: string;
  readonly schema: Json | undefined;
  /** Undefined for what is left out. An emptied field is left out. */
  readonly value: Json | undefined;
  readonly onChange: (value: Json | undefined) => void;
}

/** A form for any JSON value. It keeps the fields that the schema does not name, and each part can be written as JSON. */
export function SchemaForm({ renderText, isReference, errorAt, ...field }: ValueProps & FormOptions) {
  return (
    <FormContext value={{ root: field.schema ?? null, renderText, isReference, errorAt }}>
      <SchemaField {...field} path={[]} required />
    </FormContext>
  );
}

interface FieldProps extends ValueProps {
  readonly path: FieldPath;
  readonly required: boolean;
  readonly onRemove?: () => void;
}

function SchemaField(props: FieldProps) {
  const { schema, value, path, required, onRemove } = props;
  const { root, errorAt } = use(FormContext);
  const [wantsJson, setWantsJson] = useState<boolean>();
  const shape = shapeOf(schema, root);
  const label = (path.length > 0 && !onRemove && shape.title) || props.label;
  const isGroup = shape.kind === 'object' || shape.kind === 'list';
  const mustBeJson = !canShow(shape, value);
  const isJson = mustBeJson || (wantsJson ?? (isGroup && value === undefined && path.length > DEEPEST_EMPTY));
  const aside = (
    <span className="-my-1 flex">
      {shape.kind !== 'json' && shape.kind !== 'number' && (
        <Button
          variant="ghost"
          size="icon"
          aria-label="Write as JSON"
          aria-pressed={isJson}
          disabled={mustBeJson}
          onClick={() => setWantsJson(!isJson)}
          className="size-6 aria-pressed:bg-primary-soft aria-pressed:text-primary [&_svg]:size-3.5"
        >
          <Braces />
        </Button>
      )}
      {onRemove && (
        <Button variant="ghost" size="icon" aria-label="Remove" className="size-6" onClick={onRemove}>
          <X />
        </Button>
      )}
    </span>
  );
  // With `errorAt`, the caller does the checking, since the form may hold references whose values are not known yet.
  const unfit = errorAt ? undefined : boundsFault(shape.schema, value);
  const notes = {
    label,
    required: required && path.length > 0,
    hint: shape.description,
    error: errorAt?.(path) ?? unfit,
    aside,
  };
  if (isGroup && !isJson) {
    return (
      <Group {...notes} nested={path.length > 0}>
        {shape.kind === 'object' ? <Properties {...props} shape={shape} /> : <Items {...props} items={shape.items} />}
      </Group>
    );
  }
  const placeholder =
    shape.default === undefined
      ? undefined
      : typeof shape.default === 'string'
        ? shape.default
        : JSON.stringify(shape.default);
  // Stay in JSON mode once the user types there. Half-typed JSON may briefly be a value that the plain control can
  // show, which would swap the box away.
  const onChange = (next: Json | undefined) => {
    if (isJson) setWantsJson(true);
    props.onChange(next);
  };
  return (
    <Field {...notes}>
      {(control) => (
        <Control
          control={{ ...control, placeholder, required: notes.required && value === undefined }}
          shape={isJson ? { ...shape, kind: 'json' } : shape}
          {...{ path, value, unfit, onChange }}
        />
      )}
    </Field>
  );
}

function Properties({
  shape,
  value,
  onChange,
  path,
  required,
}: FieldProps & { shape: FieldShape & { kind: 'object' } }) {
  const object = isJsonObject(value) ? value : {};
  // A field that the schema does not name keeps its box while it is empty.
  const [firstNames] = useState(Object.keys(object));
  const names = [...new Set([...Object.keys(shape.properties), ...firstNames, ...Object.keys(object)])];
  const change = (name: string, next: Json | undefined) => {
    const changed = withField(object, name, next);
    onChange(required || Object.keys(changed).length > 0 ? changed : undefined);
  };
  if (names.length === 0) return <p className="text-muted-foreground">There is nothing to fill in.</p>;
  return names.map((name) => (
    <SchemaField
      key={name}
      label={name}
      schema={ownField(shape.properties, name)}
      path={[...path, name]}
      required={shape.required.includes(name) && (required || value !== undefined)}
      value={ownField(object, name)}
      onChange={(next) => change(name, next)}
    />
  ));
}

function Items({ items, label, value, onChange, path, required }: FieldProps & { readonly items: Json }) {
  const list = isJsonList(value) ? value : [];
  const change = (next: readonly Json[]) => onChange(required || next.length > 0 ? next : undefined);
  return (
    <>
      {list.map((item, index) => (
        <SchemaField
          key={index}
          label={`${label} ${index + 1}`}
          schema={items}
          path={[...path, index]}
          required
          value={item ?? undefined}
          onChange={(next) => change(list.with(index, next ?? null))}
          onRemove={() => change(list.toSpliced(index, 1))}
        />
      ))}
      <Button size="sm" className="w-fit" onClick={() => change([...list, null])}>
        <Plus /> Add an item
      </Button>
    </>
  );
}

interface GroupProps {
  readonly label: string;
  readonly required: boolean;
  readonly hint: string | undefined;
  readonly error: string | undefined;
  readonly aside: ReactNode;
  readonly nested: boolean;
  readonly children: ReactNode;
}

function Group({ label, required, hint, error, aside, nested, children }: GroupProps) {
  return (
    <div role="group" aria-label={label} className="min-w-0 space-y-1.5">
      <div
        className={`flex items-center gap-1 font-medium ${nested ? '' : 'border-b pb-2 text-xs text-muted-foreground'}`}
      >
        <span className="wrap-anywhere">{label}</span>
        {required && <RequiredMark />}
        <span className="ml-auto">{aside}</span>
      </div>
      {hint && <p className="text-xs text-muted-foreground wrap-anywhere">{hint}</p>}
      {error && <p className="text-xs text-danger wrap-anywhere">{error}</p>}
      <div className={`flex flex-col gap-4 ${nested ? 'border-l-2 py-1 pl-3' : 'pt-2'}`}>{children}</div>
    </div>
  );
}
