import type { Json } from '@belay/workflow-model';
import { createContext, type ReactNode } from 'react';
import { type ControlProps, Textarea } from '../ui/fields.tsx';

export type FieldPath = readonly (string | number)[];

export interface TextInputProps {
  /** To spread on the element that takes the text. */
  readonly control: ControlProps & {
    readonly required: boolean;
    readonly placeholder: string | undefined;
    readonly className?: string;
  };
  readonly path: FieldPath;
  readonly value: string;
  readonly onChange: (text: string) => void;
}

export interface FormOptions {
  /** Takes the place of every text input, for example with one that completes references. */
  readonly renderText?: ((props: TextInputProps) => ReactNode) | undefined;
  /** Text that any field accepts as it is, whatever its type, such as `${node.field}`. */
  readonly isReference?: ((text: string) => boolean) | undefined;
  /** A problem to show under a field. */
  readonly errorAt?: ((path: FieldPath) => string | undefined) | undefined;
}

export const FormContext = createContext<FormOptions & { readonly root: Json }>({ root: null });

export function plainText({ control, value, onChange }: TextInputProps): ReactNode {
  return (
    <Textarea
      {...control}
      rows={1}
      spellCheck={false}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
