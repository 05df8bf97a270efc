import { describeEvent, type EventAddress, parseJson } from '@belay/workflow-model';
import { useState } from 'react';
import { useSession } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';
import { Field, Textarea } from '../ui/fields.tsx';
import { Notice } from '../ui/states.tsx';
import type { LiveStep } from './run-history.ts';

const MOST_SHOWN = 10;

/** Says which events a run waits for, and lets a key with the scope send one. */
export function AwaitedEvents({ steps }: { readonly steps: readonly LiveStep[] }) {
  const { can } = useSession();
  const [sending, setSending] = useState<EventAddress>();
  const waits = steps.flatMap(({ id, path, status, event }) =>
    event && status === 'waiting' ? [{ id, path, event }] : [],
  );
  return (
    <>
      {waits.slice(0, MOST_SHOWN).map(({ id, path, event }) => (
        <Notice key={path} tone="warning" title={`Waiting at ${id}`}>
          <p className="wrap-anywhere">It waits for {describeEvent(event)}.</p>
          {can('events') && (
            <Button className="mt-2" onClick={() => setSending(event)}>
              Send the event
            </Button>
          )}
        </Notice>
      ))}
      {waits.length > MOST_SHOWN && <p>{waits.length - MOST_SHOWN} more steps wait for events.</p>}
      {sending && <SendDialog event={sending} onClose={() => setSending(undefined)} />}
    </>
  );
}

function SendDialog({ event, onClose }: { readonly event: EventAddress; readonly onClose: () => void }) {
  const { client } = useSession();
  const [text, setText] = useState('{}');
  const send = async () => {
    const data = parseJson(text);
    if (data === undefined) throw new Error('The data must be JSON, such as {"status": "paid"}.');
    await client.events.send({ name: event.name, key: event.key ?? undefined, data });
  };
  return (
    <ConfirmDialog
      title={`Send ${describeEvent(event)}?`}
      description="It reaches every run that waits for it, and not only this one."
      confirm="Send"
      variant="primary"
      action={send}
      onClose={onClose}
    >
      <Field label="Data" hint="JSON. It becomes the step's result.">
        {(control) => (
          <Textarea {...control} className="font-mono" value={text} onChange={({ target }) => setText(target.value)} />
        )}
      </Field>
    </ConfirmDialog>
  );
}
