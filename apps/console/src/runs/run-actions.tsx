import type { Run } from '@belay/client';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { workflowsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';
import type { GatewayCall } from './gateway-call.ts';
import type { LiveStep } from './run-history.ts';

interface ActionProps {
  readonly run: Run;
  readonly onClose: () => void;
}

export function CancelDialog({ run, call, onClose }: ActionProps & { readonly call: GatewayCall | undefined }) {
  const { client, can } = useSession();
  const queries = useQueryClient();
  const [skipsUndo, setSkipsUndo] = useState(false);
  const noun = call?.noun ?? 'run';
  return (
    <ConfirmDialog
      title={`Cancel this ${noun}?`}
      description={
        call
          ? 'If it has not been sent, it never will be. If it is under way, it is told to stop, but may have had its effect.'
          : `No further step starts, and calls under way are told to stop. ${
              skipsUndo
                ? 'What the run has done stays in place, even where a step has a compensation.'
                : 'Steps that have a compensation are then undone, and the rest stay as they are.'
            }`
      }
      confirm={skipsUndo ? 'Cancel without undoing' : `Cancel the ${noun}`}
      action={() =>
        client.runs
          .cancel(run.id, { compensate: !skipsUndo })
          .then(() => queries.invalidateQueries({ queryKey: ['run', run.id] }))
      }
      onClose={onClose}
    >
      {can('approve') && !call && (
        <Checkbox checked={skipsUndo} onChange={setSkipsUndo}>
          Skip the compensations
        </Checkbox>
      )}
    </ConfirmDialog>
  );
}

export function RetryDialog({ run, from, onClose }: ActionProps & { readonly from: LiveStep | undefined }) {
  const { client } = useSession();
  const navigate = useNavigate();
  const [upgrades, setUpgrades] = useState(false);
  const latest = useQuery(workflowsQuery(client)).data?.find(({ id }) => id === run.workflow_id)?.revision ?? 0;
  const retry = async () => {
    const { id } = await client.runs.retry(run.id, { from_step: from?.path, revision: upgrades ? latest : undefined });
    await navigate(`/runs/${id}`);
  };
  const again = from?.target
    ? "This step's call is made again, even if it has had its effect."
    : 'This step is done again.';
  return (
    <ConfirmDialog
      title={from ? `Retry from ${from.id}?` : 'Retry this run?'}
      description={
        from
          ? `${again} Earlier results are reused, and no other call with an effect is repeated without asking.`
          : 'A new run goes on from where this one stopped. Results are reused, and a call that may have had its effect is not repeated without asking.'
      }
      confirm="Start the retry"
      variant="primary"
      action={retry}
      onClose={onClose}
    >
      {run.revision !== null && latest > run.revision && (
        <Checkbox checked={upgrades} onChange={setUpgrades}>
          Use revision {latest}, the latest, in place of revision {run.revision}
        </Checkbox>
      )}
    </ConfirmDialog>
  );
}

interface CheckboxProps {
  readonly checked: boolean;
  readonly onChange: (checked: boolean) => void;
  readonly children: ReactNode;
}

function Checkbox({ checked, onChange, children }: CheckboxProps) {
  return (
    <label className="flex items-center gap-2">
      <input
        type="checkbox"
        className="size-4"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}
