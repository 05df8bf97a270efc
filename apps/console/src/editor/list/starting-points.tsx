import { useQuery } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import { Link } from 'react-router';
import { useSession } from '../../api/session.ts';
import { Loaded } from '../../ui/states.tsx';
import { FORMATS } from '../formats.ts';
import { Shelf } from './shelf.tsx';

const GRID = 'grid gap-3 sm:grid-cols-2 lg:grid-cols-3';

export function Blanks() {
  return (
    <Shelf title="Start from scratch">
      <div className={GRID}>
        {Object.entries(FORMATS).map(([format, { label, icon, summary }]) => (
          <Start key={format} query={{ format }} title={label} icon={icon} summary={summary} />
        ))}
      </div>
    </Shelf>
  );
}

export function Samples({ kind, title }: { readonly kind: 'examples' | 'templates'; readonly title: string }) {
  const { client } = useSession();
  const query = useQuery({ queryKey: [kind], queryFn: () => client[kind].list(), staleTime: Number.POSITIVE_INFINITY });
  return (
    <Shelf title={title}>
      <Loaded query={query} what={`the ${kind}`}>
        {(samples) => (
          <div className={GRID}>
            {samples.map(({ file, name, description }) => (
              <Start key={file} query={{ [kind]: file }} title={name} summary={description} />
            ))}
          </div>
        )}
      </Loaded>
    </Shelf>
  );
}

interface StartProps {
  readonly query: Record<string, string>;
  readonly title: string;
  readonly summary: string | null;
  readonly icon?: LucideIcon;
}

function Start({ query, title, summary, icon: Icon }: StartProps) {
  return (
    <Link
      to={`/workflows/new?${new URLSearchParams(query).toString()}`}
      className="flex gap-3 rounded-xl border bg-card p-4 shadow-xs transition-colors hover:border-primary/60"
    >
      {Icon && (
        <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-primary-soft text-primary">
          <Icon className="size-4.5" />
        </span>
      )}
      <span className="min-w-0">
        <span className="block font-medium">{title}</span>
        <span className="mt-0.5 line-clamp-2 text-[13px] text-muted-foreground">{summary}</span>
      </span>
    </Link>
  );
}
