import type { JsonObject, ToolCatalog } from '@belay/workflow-model';
import { ChevronRight, GripVertical, Search } from 'lucide-react';
import { memo, useState } from 'react';
import { Input } from '../../ui/fields.tsx';
import { ErrorNotice, Loading } from '../../ui/states.tsx';
import { arrivalOrder } from './arrival-order.ts';

export const DRAGGED_NODE = 'application/x-belay-node';

interface Entry {
  readonly name: string;
  readonly description: string;
  readonly fields: JsonObject;
}

const AGENTS = {
  name: 'A2A agents',
  note: undefined,
  entries: [
    {
      name: 'A2A task',
      description: 'Gives a task to another agent.',
      fields: { type: 'a2a_call', agent: '', params: {} },
    },
  ],
};

interface PaletteProps {
  readonly catalog: ToolCatalog | undefined;
  readonly error: unknown;
  readonly onAdd: (fields: JsonObject) => void;
}

export const Palette = memo(function Palette({ catalog, error, onAdd }: PaletteProps) {
  const [search, setSearch] = useState('');
  const [inArrivalOrder] = useState(arrivalOrder);
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const isNamed = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const groups = [...inArrivalOrder(groupsOf(catalog)), AGENTS]
    .map((group) => ({
      ...group,
      entries: group.entries.filter(({ name, description }) => isNamed(`${group.name} ${name} ${description}`)),
    }))
    .filter(({ name, note, entries }) => entries.length > 0 || (note && isNamed(name)));
  const found = groups.flatMap(({ entries }): Entry[] => entries);
  const best = found.find(({ name }) => isNamed(name)) ?? found[0];
  return (
    <section
      aria-label="Tools"
      className="flex shrink-0 flex-col bg-card max-wide:order-last max-wide:h-96 wide:w-56 wide:border-r"
    >
      <div className="relative p-3">
        <Search className="pointer-events-none absolute top-5.5 left-5.5 size-4 text-muted-foreground" />
        <Input
          type="search"
          aria-label="Search the tools"
          placeholder="Search the tools"
          className="pl-8"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={({ key }) => key === 'Enter' && words.length > 0 && best && onAdd(best.fields)}
        />
      </div>
      <div className="min-h-0 flex-1 space-y-1 overflow-auto px-2 pb-3">
        <ErrorNotice error={error} />
        {!catalog && !error && <Loading what="the tools" />}
        {groups.length === 0 && <p className="px-2 text-muted-foreground">No tool matches. Try fewer words.</p>}
        {groups.map(({ name, note, entries }) => (
          <details key={`${name} ${words.length > 0}`} open aria-label={name} className="group/server">
            <summary className="sticky top-0 z-10 flex items-center gap-1 bg-card px-2 py-1.5 text-xs font-semibold text-muted-foreground -outline-offset-2">
              <span className="mr-auto truncate">{name}</span>
              {entries.length}
              <ChevronRight className="size-3.5 shrink-0 group-open/server:rotate-90" />
            </summary>
            {note && (
              <p title={note} className="line-clamp-3 px-2 text-xs text-muted-foreground wrap-anywhere">
                {note}
              </p>
            )}
            {entries.map((entry) => (
              <button
                key={entry.name}
                type="button"
                draggable
                title={`${entry.name}\n${entry.description}`.trim()}
                onClick={() => onAdd(entry.fields)}
                onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_NODE, JSON.stringify(entry.fields))}
                className="group relative flex w-full cursor-grab! items-center gap-1 rounded-lg py-1.5 pr-1 pl-2 text-left hover:bg-muted focus-visible:-outline-offset-2"
              >
                <span className="min-w-0 flex-1">
                  <span className="block truncate text-[13px] font-medium">
                    <span className="sr-only">Add </span>
                    {entry.name}
                  </span>
                  <span className="block truncate text-xs text-muted-foreground">{entry.description}</span>
                </span>
                <GripVertical className="size-4 shrink-0 text-input group-hover:text-muted-foreground" />
              </button>
            ))}
          </details>
        ))}
      </div>
      <p className="border-t px-4 py-2.5 text-xs text-muted-foreground">
        Drag a tool onto the canvas, or click it to add it after the selected node.
      </p>
    </section>
  );
});

function groupsOf(catalog: ToolCatalog = new Map()) {
  return [...catalog].map(([server, listing]) => ({
    name: server,
    note: listing.status === 'up' ? undefined : listing.status === 'down' ? `Down: ${listing.message}` : 'Starting…',
    entries: (listing.status === 'up' ? listing.tools : []).map(
      ({ name, title, description }): Entry => ({
        name,
        description: description ?? title ?? '',
        fields: { type: 'mcp_call', mcp_server: server, tool: name, params: {} },
      }),
    ),
  }));
}
