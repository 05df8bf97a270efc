import type { RunStatus } from '@belay/client';
import { Ban, Check, Clock, Hand, LoaderCircle, X } from 'lucide-react';
import { Badge } from '../ui/badge.tsx';

const LOOKS = {
  queued: { label: 'Queued', tone: 'neutral', icon: Clock },
  running: { label: 'Running', tone: 'info', icon: LoaderCircle },
  waiting: { label: 'Waiting', tone: 'warning', icon: Hand },
  completed: { label: 'Completed', tone: 'success', icon: Check },
  failed: { label: 'Failed', tone: 'danger', icon: X },
  cancelling: { label: 'Cancelling', tone: 'neutral', icon: LoaderCircle },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: Ban },
} as const;

/** For a run or a step. */
export function StatusBadge({ status }: { readonly status: RunStatus }) {
  const { label, tone, icon: Icon } = LOOKS[status];
  return (
    <Badge tone={tone}>
      <Icon className={Icon === LoaderCircle ? 'animate-spin' : ''} />
      {label}
    </Badge>
  );
}
