import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';
import type { TextInputProps } from '../../schema-form/form-context.tsx';
import { Textarea } from '../../ui/fields.tsx';
import type { Reference } from './references.ts';

const MOST_SHOWN = 50;

/** The reference that is being typed at the caret. `$$` is a literal dollar sign. */
function openReference(text: string, caret: number) {
  const match = /(?<!\$)(?:\$\$)*(\$(?:\{([^{}$\s"]*))?)$/.exec(text.slice(0, caret));
  if (!match) return undefined;
  const rest = /^[^{}$\s"]*\}/.exec(text.slice(caret))?.[0] ?? '';
  return { start: caret - (match[1] ?? '').length, end: caret + rest.length, typed: match[2] };
}

type Props = TextInputProps & { readonly references: readonly Reference[] };

/** A text box that offers references once `$` is typed. */
export function ReferenceInput({ control, value, onChange, references }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [caret, setCaret] = useState<number>();
  const [active, setActive] = useState(0);
  const nextCaret = useRef<number>(undefined);
  const open = caret === undefined ? undefined : openReference(value, caret);
  const typed = open?.typed?.toLowerCase() ?? '';
  const matches = open ? references.filter(({ path }) => path.toLowerCase().includes(typed)) : [];
  const rank = ({ path }: Reference) =>
    path.toLowerCase() === typed ? 0 : path.toLowerCase().startsWith(typed) ? 1 : 2;
  const shown = matches.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_SHOWN);
  const activeId = shown[active] && `${listId}-${active}`;

  useLayoutEffect(() => {
    if (nextCaret.current !== undefined) box.current?.setSelectionRange(nextCaret.current, nextCaret.current);
    nextCaret.current = undefined;
  });
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  const choose = (reference: Reference | undefined) => {
    if (!open || !reference) return;
    const head = `${value.slice(0, open.start)}\${${reference.path}}`;
    nextCaret.current = head.length;
    setCaret(undefined);
    onChange(head + value.slice(open.end));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (shown.length === 0 || event.nativeEvent.isComposing) return;
    if (event.key === 'ArrowDown') setActive((active + 1) % shown.length);
    else if (event.key === 'ArrowUp') setActive((active + shown.length - 1) % shown.length);
    else if (event.key === 'Enter') choose(shown[active]);
    else if (event.key === 'Escape') setCaret(undefined);
    else return;
    event.preventDefault();
  };
  return (
    <div className="relative">
      <Textarea
        {...control}
        ref={box}
        rows={1}
        spellCheck={false}
        value={value}
        aria-autocomplete="list"
        aria-controls={activeId && listId}
        aria-activedescendant={activeId}
        onChange={({ target }) => {
          setCaret(target.selectionStart);
          setActive(0);
          onChange(target.value);
        }}
        onSelect={({ currentTarget }) => caret !== undefined && setCaret(currentTarget.selectionStart)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
      />
      {shown.length > 0 && (
        <div
          id={listId}
          role="listbox"
          aria-label="References"
          tabIndex={0}
          // The box keeps the focus.
          onMouseDown={(event) => event.preventDefault()}
          className="absolute inset-x-0 top-full z-20 mt-1 max-h-56 overflow-auto rounded-lg border bg-card p-1 shadow-lg"
        >
          {shown.map((reference, index) => (
            <div
              key={reference.path}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === active}
              onClick={() => choose(reference)}
              className="flex cursor-pointer items-baseline justify-between gap-3 rounded-md px-2 py-1.5 text-xs hover:bg-muted aria-selected:bg-primary-soft"
            >
              <span className="max-w-full shrink-0 font-mono wrap-anywhere">{reference.path}</span>
              <span className="truncate text-muted-foreground">{reference.detail}</span>
            </div>
          ))}
        </div>
      )}
      {open?.typed === '' && references.length === 0 && (
        <p role="status" className="mt-1.5 text-xs text-muted-foreground">
          Nothing to refer to yet. Connect an earlier node, or add an input.
        </p>
      )}
    </div>
  );
}
