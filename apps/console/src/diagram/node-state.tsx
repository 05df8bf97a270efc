import { Circle, CircleCheck, CircleX, Clock, Hand, LoaderCircle, Undo2 } from 'lucide-react';

/** `waiting` is a pending node that needs a person. */
export type NodeState = 'idle' | 'pending' | 'waiting' | 'running' | 'completed' | 'undone' | 'error';

export const NODE_STATES = {
  idle: { label: 'Not run', icon: Circle, text: 'text-input', border: 'border-border' },
  pending: { label: 'Pending', icon: Clock, text: 'text-muted-foreground', border: 'border-input' },
  waiting: { label: 'Waiting for an answer', icon: Hand, text: 'text-warning', border: 'border-warning' },
  running: { label: 'Running', icon: LoaderCircle, text: 'text-info animate-spin', border: 'border-info' },
  completed: { label: 'Completed', icon: CircleCheck, text: 'text-success', border: 'border-success/60' },
  undone: { label: 'Undone', icon: Undo2, text: 'text-muted-foreground', border: 'border-input' },
  error: { label: 'Failed', icon: CircleX, text: 'text-danger', border: 'border-danger' },
};

export function StateIcon({ state }: { readonly state: NodeState }) {
  const { label, icon: Icon, text } = NODE_STATES[state];
  return <Icon role="img" aria-label={label} className={`size-4 shrink-0 ${text}`} />;
}
