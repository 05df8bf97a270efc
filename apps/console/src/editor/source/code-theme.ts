import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const color = (name: string) => `var(--color-${name})`;
const tint = (name: string, percent: number) => `color-mix(in srgb, ${color(name)} ${percent}%, transparent)`;
const surface = { backgroundColor: color('card'), color: color('foreground'), borderColor: color('border') };

/** In the console's colours, each of which holds both themes. */
export const codeTheme = [
  EditorView.theme({
    '&': { ...surface, height: '100%', fontSize: '12.5px' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '20px', scrollbarWidth: 'thin' },
    '.cm-content': { padding: '10px 0', caretColor: color('foreground') },
    '.cm-gutters': { ...surface, color: color('muted-foreground'), border: 'none' },
    '.cm-activeLine, .cm-activeLineGutter': { backgroundColor: tint('primary', 6) },
    '.cm-lint-marker': { width: '0.8em', height: '0.8em', marginTop: '0.15em' },
    '.cm-tooltip': { ...surface, borderRadius: '8px', overflow: 'hidden', maxWidth: '28rem' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul': {
      fontFamily: 'var(--font-mono)',
      maxHeight: '14rem',
      maxWidth: '100%',
      padding: '4px',
    },
    '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '5px 8px', borderRadius: '6px' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
      background: color('primary-soft'),
      color: color('foreground'),
      whiteSpace: 'normal',
    },
    '.cm-completionDetail': {
      marginLeft: '12px',
      fontFamily: 'var(--font-sans)',
      fontStyle: 'normal',
      color: color('muted-foreground'),
    },
    '.cm-diagnostic': { fontFamily: 'var(--font-sans)', padding: '6px 10px' },
    '.cm-panels': surface,
    '.cm-textfield, .cm-button': { ...surface, backgroundImage: 'none', borderRadius: '6px', fontSize: '12px' },
    '.cm-panel.cm-search [name=close]': { color: color('foreground') },
    '.cm-searchMatch': { backgroundColor: tint('warning', 25) },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.propertyName, tags.definition(tags.propertyName)], color: color('primary') },
      { tag: [tags.string, tags.special(tags.string)], color: color('success') },
      { tag: [tags.number, tags.bool, tags.null, tags.labelName, tags.typeName], color: color('warning') },
      { tag: [tags.comment, tags.punctuation], color: color('muted-foreground') },
    ]),
  ),
];
