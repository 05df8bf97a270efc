import { useState } from 'react';
import { Field, Input } from '../../ui/fields.tsx';

interface NameFieldProps {
  readonly label: string;
  readonly value: string;
  readonly taken: readonly string[];
  readonly onRename: (name: string) => void;
}

/**
 * A field for a name that references use. It renames only on Enter or on blur, since a half-typed name may equal
 * another one.
 */
export function NameField({ label, value, taken, onRename }: NameFieldProps) {
  const [typed, setTyped] = useState<string>();
  const name = typed?.trim() ?? value;
  const fault = name === value ? undefined : faultOf(name, taken);
  const commit = () => {
    if (fault) return;
    setTyped(undefined);
    if (name !== value) onRename(name);
  };
  return (
    <Field label={label} error={fault}>
      {(control) => (
        <Input
          {...control}
          data-own-undo={name === value ? undefined : true}
          spellCheck={false}
          value={typed ?? value}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={commit}
          onKeyDown={({ key }) => (key === 'Enter' ? commit() : key === 'Escape' && setTyped(undefined))}
        />
      )}
    </Field>
  );
}

function faultOf(name: string, taken: readonly string[]): string | undefined {
  if (taken.includes(name)) return 'That name is taken.';
  return /^[\p{L}\p{M}\p{N}_-]+$/u.test(name) ? undefined : 'Use letters, digits, "_" and "-".';
}
