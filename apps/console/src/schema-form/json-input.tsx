import { isLongNumber, type Json, jsonEquals, parseJson } from '@belay/workflow-model';
import { use, useState } from 'react';
import { FormContext, plainText, type TextInputProps } from './form-context.tsx';
import { useValidity } from './use-validity.ts';

interface JsonInputProps extends Pick<TextInputProps, 'control' | 'path'> {
  readonly numeric: boolean;
  /** What is wrong with the value that was last read. */
  readonly unfit: string | undefined;
  readonly value: Json | undefined;
  readonly onChange: (value: Json | undefined) => void;
}

/** Text that cannot be read yet stays in the box, and keeps the form around it from being submitted. */
export function JsonInput({ control, path, numeric, unfit, value, onChange }: JsonInputProps) {
  const { renderText = plainText, isReference } = use(FormContext);
  const [draft, setDraft] = useState<{ text: string; value: Json | undefined; isBad: boolean }>();
  // A value that was changed from outside, as by an undo, replaces the draft.
  const typed = draft && jsonEquals(draft.value, value) ? draft : undefined;
  const isBare = typeof value === 'string' && (isReference?.(value) || (numeric && isLongNumber(value)));
  const written = isBare ? value : (JSON.stringify(value, null, 2) ?? '');
  const fault = typed?.isBad ? (numeric ? 'Enter a number.' : 'This is not valid JSON. Text needs double quotes.') : '';

  useValidity(control.id, fault || unfit);

  const edit = (text: string) => {
    const parsed = parseJson(text);
    const fitting = numeric && typeof parsed !== 'number' && !isLongNumber(parsed) ? undefined : parsed;
    const read = fitting === undefined && isReference?.(text) ? text : fitting;
    const isBad = read === undefined && text.trim() !== '';
    setDraft({ text, isBad, value: isBad ? value : read });
    if (!isBad) onChange(read);
  };
  const look = {
    'aria-invalid': control['aria-invalid'] || fault !== '',
    className: numeric ? '' : 'font-mono text-xs/5',
  };
  return (
    <>
      {renderText({ control: { ...control, ...look }, path, value: typed?.text ?? written, onChange: edit })}
      {fault && <p className="text-xs text-danger">{fault}</p>}
    </>
  );
}
