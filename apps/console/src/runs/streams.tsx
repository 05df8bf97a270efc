import { Sparkles } from 'lucide-react';
import type { LiveStep } from './run-history.ts';

const MOST_STREAMS = 4;
const TAIL = 4000;

/** What models are writing now. The whole text is in the turn's output once it ends. */
export function Streams({ steps }: { readonly steps: readonly LiveStep[] }) {
  return steps
    .filter(({ text, ended_at }) => text !== '' && ended_at === null)
    .slice(0, MOST_STREAMS)
    .map(({ id, agent = id, path, text }) => (
      <section key={path} aria-label={`${id} is writing`} className="rounded-xl bg-primary-soft p-3.5">
        <h2 className="mb-1.5 flex items-center gap-1.5 text-xs font-medium text-primary wrap-anywhere">
          <Sparkles className="size-3.5 shrink-0 animate-pulse" /> {agent} is writing
        </h2>
        <div className="flex max-h-56 flex-col-reverse overflow-hidden">
          <p className="whitespace-pre-wrap wrap-anywhere">{text.slice(-TAIL)}</p>
        </div>
      </section>
    ));
}
