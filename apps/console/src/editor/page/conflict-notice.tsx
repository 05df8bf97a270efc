import { GitMerge } from 'lucide-react';
import { useMemo, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogActions } from '../../ui/dialog.tsx';
import { Notice } from '../../ui/states.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import type { Draft } from '../drafts/draft.ts';
import { mergeTexts } from '../drafts/merge.ts';
import type { Base } from '../drafts/stored-drafts.ts';
import { DiffView } from '../revisions/diff-view.tsx';

const SIDES = [
  { id: 'theirs', label: 'Their changes' },
  { id: 'mine', label: 'Your changes' },
] as const;

interface ConflictProps {
  readonly draft: Draft;
  readonly source: string;
  readonly base: Base;
  readonly head: Base;
  readonly onSaveOver: () => void;
}

export function ConflictNotice(props: ConflictProps) {
  const [isOpen, setOpen] = useState(false);
  const review = (
    <Button size="sm" className="my-auto text-foreground" onClick={() => setOpen(true)}>
      Compare and choose
    </Button>
  );
  return (
    <>
      <Notice
        tone="warning"
        title={`Revision ${props.head.revision} was saved while you were editing`}
        action={review}
        className="rounded-none"
      >
        Your draft started from revision {props.base.revision}. It is not saved, and nothing has been overwritten.
      </Notice>
      {isOpen && <Choices {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Choices({ draft, source, base, head, onSaveOver, onClose }: ConflictProps & { readonly onClose: () => void }) {
  const [side, setSide] = useState<'theirs' | 'mine'>('theirs');
  const merged = useMemo(() => mergeTexts(source, base.source, head.source), [source, base, head]);
  const description =
    merged === null
      ? 'You both changed the same part, so the two cannot be merged.'
      : 'You changed different parts. Merging puts both in your draft, to check and save.';
  const saveOver = () => {
    onClose();
    onSaveOver();
  };
  return (
    <Dialog title="Two versions of this workflow" description={description} onClose={onClose} className="w-3xl">
      <Tabs label="Whose changes" tabs={SIDES} value={side} onChange={setSide} />
      <div className="mt-3 h-[45dvh] overflow-hidden rounded-lg border">
        <DiffView before={base.source} after={side === 'theirs' ? head.source : source} />
      </div>
      <p className="mt-3 text-xs text-muted-foreground">
        If you save yours, theirs stays under Revisions. If you take theirs, Undo brings yours back until you leave the
        page.
      </p>
      <DialogActions>
        <Button onClick={() => draft.rebase(head, head.source)}>Take theirs</Button>
        <Button onClick={saveOver}>Save mine as revision {head.revision + 1}</Button>
        {merged !== null && (
          <Button variant="primary" onClick={() => draft.rebase(head, merged)}>
            <GitMerge /> Merge both
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}
