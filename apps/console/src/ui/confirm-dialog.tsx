import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { Dialog, DialogActions } from './dialog.tsx';
import { ErrorNotice } from './states.tsx';

interface ConfirmProps {
  readonly title: string;
  readonly description: string;
  /** The words on the button that goes ahead. */
  readonly confirm: string;
  readonly variant?: 'danger' | 'primary';
  /** The dialog closes once this succeeds, and shows its error otherwise. */
  readonly action: () => Promise<unknown>;
  readonly onClose: () => void;
  readonly children?: ReactNode;
}

export function ConfirmDialog({
  title,
  description,
  confirm,
  variant = 'danger',
  action,
  onClose,
  children,
}: ConfirmProps) {
  const work = useMutation({ mutationFn: action, onSuccess: onClose });
  return (
    <Dialog title={title} description={description} onClose={onClose}>
      <div className="space-y-4">
        {children}
        <ErrorNotice error={work.error} />
      </div>
      <DialogActions>
        <Button onClick={onClose}>Go back</Button>
        <Button variant={variant} busy={work.isPending} onClick={() => work.mutate()}>
          {confirm}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
