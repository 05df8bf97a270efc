import { checkTemplate } from '@belay/workflow-model';
import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';
import type { TextInputProps } from '../../schema-form/form-context.tsx';
import { Textarea } from '../../ui/fields.tsx';
import { offersAfter, openExpression } from '../expressions/complete.ts';
import { lacks, type Scope } from '../expressions/scope.ts';
import type { Reference } from './references.ts';

const MOST_SHOWN = 50;

/** The reference that is being typed at the caret. `$$` is a literal dollar sign. */
function openReference(text: string, caret: number) {
  const match = /(?<!\$)(?:\$\$)*(\$(?:\{([^{}$\s"]*))?)$/.exec(text.slice(0, caret));
  if (!match || text.startsWith('${{', caret - (match[1] ?? '').length)) return undefined;
  const rest = /^[^{}$\s"]*\}/.exec(text.slice(caret))?.[0] ?? '';
  return { start: caret - (match[1] ?? '').length, end: caret + rest.length, typed: match[2] };
}

/** An entry of the list, and the part of the text that it replaces. */
interface Choice {
  readonly label: string;
  readonly detail: string;
  readonly insert: string;
  readonly start: number;
  readonly end: number;
}

function referenceChoices(open: ReturnType<typeof openReference>, references: readonly Reference[]): Choice[] {
  if (!open) return [];
  const { start, end } = open;
  const typed = open.typed?.toLowerCase() ?? '';
  const rank = ({ path }: Reference) =>
    path.toLowerCase() === typed ? 0 : path.toLowerCase().startsWith(typed) ? 1 : 2;
  return references
    .filter(({ path }) => path.toLowerCase().includes(typed))
    .toSorted((a, b) => rank(a) - rank(b))
    .map(({ path, detail }) => ({ label: path, detail, insert: `\${${path}}`, start, end }));
}

function expressionChoices(text: string, caret: number, scope: Scope): Choice[] | undefined {
  const typed = openExpression(text.slice(0, caret));
  if (typed === undefined) return undefined;
  const end = caret + text.slice(caret).search(/\W|$/);
  return offersAfter(typed, scope).map((offer) => ({ ...offer, start: caret - offer.replaces, end }));
}

/** A text box cannot underline a part of itself, so the place of an expression's error is shown under it. */
function Fault({ text, scope }: { readonly text: string; readonly scope: Scope }) {
  const { problems, reads } = checkTemplate(text, [...scope.keys()]);
  const stray = reads.find(({ name, path }) => lacks(scope.get(name), path));
  const at = (problems[0] ?? stray)?.offset;
  if (at === undefined) return null;
  const end = at + (/^(?:\$\{\{|[\w.]+|\}\}|.)/s.exec(text.slice(at))?.[0].length ?? 0);
  return (
    <p className="mt-1.5 font-mono text-xs text-muted-foreground wrap-anywhere">
      {text.slice(Math.max(0, at - 20), at)}
      <u className="text-danger decoration-wavy underline-offset-3">{text.slice(at, end)}</u>
      {text.slice(end, end + 20)}
    </p>
  );
}

type Props = TextInputProps & { readonly references: readonly Reference[]; readonly scope: Scope | undefined };

/** A text box that offers references once `$` is typed, and names and functions inside `${{ }}`. */
export function ReferenceInput({ control, value, onChange, references, scope = new Map() }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [caret, setCaret] = useState<number>();
  const [active, setActive] = useState(0);
  const nextCaret = useRef<number>(undefined);
  const inExpression = caret === undefined ? undefined : expressionChoices(value, caret, scope);
  const open = caret === undefined || inExpression ? undefined : openReference(value, caret);
  const shown = (inExpression ?? referenceChoices(open, references)).slice(0, MOST_SHOWN);
  const activeId = shown[active] && `${listId}-${active}`;

  useLayoutEffect(() => {
    if (nextCaret.current !== undefined) box.current?.setSelectionRange(nextCaret.current, nextCaret.current);
    nextCaret.current = undefined;
  });
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  const choose = (choice: Choice | undefined) => {
    if (!choice) return;
    const head = value.slice(0, choice.start) + choice.insert;
    nextCaret.current = head.length;
    setCaret(undefined);
    onChange(head + value.slice(choice.end));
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
          aria-label={inExpression ? 'Completions' : 'References'}
          tabIndex={0}
          // The box keeps the focus.
          onMouseDown={(event) => event.preventDefault()}
          className="absolute inset-x-0 top-full z-20 mt-1 max-h-56 overflow-auto rounded-lg border bg-card p-1 shadow-lg"
        >
          {shown.map((choice, index) => (
            <div
              key={choice.label}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === active}
              onClick={() => choose(choice)}
              className="flex cursor-pointer items-baseline justify-between gap-3 rounded-md px-2 py-1.5 text-xs hover:bg-muted aria-selected:bg-primary-soft"
            >
              <span className="max-w-full shrink-0 font-mono wrap-anywhere">{choice.label}</span>
              <span title={choice.detail} className="truncate text-muted-foreground">
                {choice.detail}
              </span>
            </div>
          ))}
        </div>
      )}
      {control['aria-invalid'] && shown.length === 0 && <Fault text={value} scope={scope} />}
      {open?.typed === '' && references.length === 0 && (
        <p role="status" className="mt-1.5 text-xs text-muted-foreground">
          Nothing to refer to yet. Connect an earlier node, or add an input.
        </p>
      )}
    </div>
  );
}
