import { looksLikeJson } from '@belay/workflow-model';
import { defaultKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { yaml } from '@codemirror/lang-yaml';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Annotation, Compartment, type Text } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { type Problem, textOf } from '../page/use-findings.ts';
import { codeTheme } from './code-theme.ts';
import { type Complete, completion } from './completion.ts';

const language = new Compartment();
const fromOutside = Annotation.define<true>();

export interface Spot {
  readonly line: number;
  readonly column: number;
}

interface CodeEditorProps {
  readonly value: string;
  readonly onChange: (text: string) => void;
  readonly onComplete: Complete;
  readonly problems: readonly Problem[];
  /** Where to put the caret. Passing a new object moves it. */
  readonly spot: Spot | undefined;
}

/** The editor has no undo history of its own, since the draft has one. */
export function CodeEditor({ value, onChange, onComplete, problems, spot }: CodeEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const isJson = looksLikeJson(value);
  const tell = useEffectEvent((doc: Text) =>
    onChange(doc.sliceString(0, doc.length, value.includes('\r\n') ? '\r\n' : '\n')),
  );
  const complete = useEffectEvent(onComplete);
  const firstText = useEffectEvent(() => value);

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts a style sheet. Elsewhere it adds a style element, which the policy forbids.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' });
    const made = new EditorView({
      root,
      parent: root,
      doc: firstText(),
      extensions: [
        lintGutter(),
        lineNumbers(),
        highlightActiveLine(),
        highlightSpecialChars(),
        indentOnInput(),
        bracketMatching(),
        language.of([]),
        codeTheme,
        completion((...place) => complete(...place)),
        keymap.of([...defaultKeymap, ...searchKeymap, ...lintKeymap]),

        EditorView.contentAttributes.of({ 'aria-label': 'Source', tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) tell(state.doc);
        }),
      ],
    });
    setView(made);
    return () => made.destroy();
  }, []);
  useLayoutEffect(() => {
    const changes = view && difference(view.state.doc.toString(), value.replace(/\r\n?/g, '\n'));
    if (!changes) return;
    const selection = { anchor: changes.from + changes.insert.length };
    view.dispatch({ changes, selection, scrollIntoView: true, annotations: fromOutside.of(true) });
  }, [view, value]);
  useEffect(() => view?.dispatch({ effects: language.reconfigure(isJson ? json() : yaml()) }), [view, isJson]);
  useEffect(() => {
    const marks = view && problems.map((problem) => markOf(view.state.doc, problem));
    if (marks) view.dispatch(setDiagnostics(view.state, marks));
  }, [view, problems]);
  useEffect(() => {
    if (!view || !spot) return;
    const anchor = offsetOf(view.state.doc, spot);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
    view.focus();
  }, [view, spot]);
  return <div ref={host} className="min-h-0 flex-1" />;
}

function offsetOf(doc: Text, { line, column }: Spot): number {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return Math.min(from + column - 1, to);
}

const WORD = /^(?:"[^"]*"|'[^']*'|[^\s,:]+)/;
/** An expression needs no spaces between its parts. */
const PART_OF_EXPRESSION = /^(?:"[^"]*"|'[^']*'|\$\{\{|\$\{[^{}]*\}|\$?[\p{L}\p{N}_.]+|\}\}|\S)/u;
const IN_EXPRESSION = /\$\{\{|\b(?:when|while|if)"?:/;
const EXPRESSION_CODES = ['bad_expression', 'unknown_name', 'unknown_function'];

/** A problem has a start and no end, so the word that starts there is marked. */
function markOf(doc: Text, problem: Problem) {
  const from = offsetOf(doc, problem);
  const line = doc.lineAt(from);
  const isExpression = EXPRESSION_CODES.includes(problem.code) || IN_EXPRESSION.test(doc.sliceString(line.from, from));
  const word = (isExpression ? PART_OF_EXPRESSION : WORD).exec(doc.sliceString(from, line.to))?.[0] ?? '';
  const severity = problem.isError ? ('error' as const) : ('warning' as const);
  return { from, to: from + word.length, severity, message: textOf(problem) ?? '' };
}

function difference(old: string, text: string) {
  if (old === text) return undefined;
  let [from, tail] = [0, 0];
  while (from < old.length && old[from] === text[from]) from++;
  while (tail < Math.min(old.length, text.length) - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}
