import type { Json } from '@belay/workflow-model';
import { use } from 'react';
import { Select } from '../ui/fields.tsx';
import type { FieldShape } from './field-shape.ts';
import { FormContext, plainText, type TextInputProps } from './form-context.tsx';
import { JsonInput } from './json-input.tsx';
import { useValidity } from './use-validity.ts';

interface ControlProps extends Pick<TextInputProps, 'control' | 'path'> {
  readonly value: Json | undefined;
  readonly unfit: string | undefined;
  readonly onChange: (value: Json | undefined) => void;
}

/** The box or the menu for one value. */
export function Control({ shape, ...props }: ControlProps & { readonly shape: FieldShape }) {
  const { control, value, onChange } = props;
  if (shape.kind === 'text' || shape.kind === 'any') return <TextInput {...props} />;
  if (shape.kind !== 'choice') return <JsonInput {...props} numeric={shape.kind === 'number'} />;
  const { placeholder, ...rest } = control;
  return (
    <Select
      {...rest}
      value={value === undefined ? '' : shape.options.indexOf(value)}
      onChange={({ target }) => onChange(target.value === '' ? undefined : shape.options[Number(target.value)])}
    >
      <option value="">{placeholder === undefined ? 'Not set' : `Default (${placeholder})`}</option>
      {shape.options.map((option, index) => (
        <option key={index} value={index}>
          {typeof option === 'string' ? option : JSON.stringify(option)}
        </option>
      ))}
    </Select>
  );
}

function TextInput({ control, path, value, unfit, onChange }: ControlProps) {
  const { renderText = plainText } = use(FormContext);
  useValidity(control.id, unfit);
  const text = typeof value === 'string' ? value : '';
  return renderText({ control, path, value: text, onChange: (typed) => onChange(typed || undefined) });
}
