import { autocompletion, insertCompletionText } from '@codemirror/autocomplete';
import type { Extension } from '@codemirror/state';
import type { Offer } from '../expressions/complete.ts';

export type Complete = (source: string, caret: number, isAsked: boolean) => readonly Offer[];

export function completion(complete: Complete): Extension {
  return autocompletion({
    icons: false,
    override: [
      ({ state, pos, explicit }) => ({
        from: pos,
        filter: false,
        options: complete(state.doc.toString(), pos, explicit).map(({ label, detail, insert, replaces }) => ({
          label,
          detail,
          apply(view) {
            const rest = /^\w*/.exec(view.state.sliceDoc(pos, view.state.doc.lineAt(pos).to))?.[0] ?? '';
            view.dispatch(insertCompletionText(view.state, insert, pos - replaces, pos + rest.length));
          },
        })),
      }),
    ],
  });
}
