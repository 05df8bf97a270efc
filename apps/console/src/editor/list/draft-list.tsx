import { isJsonObject, readDocument } from '@belay/workflow-model';
import { PencilLine } from 'lucide-react';
import { useMemo, useState } from 'react';
import { Link } from 'react-router';
import { Button } from '../../ui/button.tsx';
import { Card } from '../../ui/card.tsx';
import { ConfirmDialog } from '../../ui/confirm-dialog.tsx';
import { addressOf } from '../addresses.ts';
import type { listDrafts } from '../drafts/stored-drafts.ts';
import { Shelf } from './shelf.tsx';

interface DraftListProps {
  readonly drafts: ReturnType<typeof listDrafts>;
  readonly onDiscard: (slot: string) => void;
}

export default function DraftList({ drafts, onDiscard }: DraftListProps) {
  const named = useMemo(
    () =>
      drafts.map((draft) => ({
        ...draft,
        name: nameIn(draft.source) ?? nameIn(draft.base?.source ?? '') ?? 'Untitled',
      })),
    [drafts],
  );
  const [asking, setAsking] = useState<(typeof named)[number]>();
  return (
    <Shelf title="Drafts in this browser">
      <Card className="divide-y">
        {named.map((draft) => (
          <div key={draft.slot} className="relative flex items-center gap-3 px-4 py-2.5 hover:bg-muted/50">
            <PencilLine className="size-4 shrink-0 text-warning" />
            <Link to={addressOf(draft.subject)} className="truncate font-medium after:absolute after:inset-0">
              {draft.name}
            </Link>
            <span className="shrink-0 text-xs text-muted-foreground">
              {draft.base ? `Changes to revision ${draft.base.revision}` : 'Never saved'}
            </span>
            <Button
              size="sm"
              className="relative ml-auto"
              aria-label={`Discard ${draft.name}`}
              onClick={() => setAsking(draft)}
            >
              Discard
            </Button>
          </div>
        ))}
      </Card>
      {asking && (
        <ConfirmDialog
          title={`Discard the draft of ${asking.name}?`}
          description="It is stored nowhere else."
          confirm="Discard"
          action={async () => onDiscard(asking.slot)}
          onClose={() => setAsking(undefined)}
        />
      )}
    </Shelf>
  );
}

function nameIn(source: string): string | undefined {
  const top = readDocument(source).document?.value;
  return (isJsonObject(top) && typeof top.name === 'string' && top.name.trim()) || undefined;
}
