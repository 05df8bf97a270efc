import type { WorkItem } from '@belay/client';
import { isJsonObject, type Json, jsonEquals } from '@belay/workflow-model';
import { useQuery } from '@tanstack/react-query';
import { Check, Pencil, Plug, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toolsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { SchemaForm } from '../schema-form/schema-form.tsx';
import { Button } from '../ui/button.tsx';
import { Input } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import type { Call } from './item-data.tsx';

export interface AnswerProps {
  readonly item: WorkItem;
  readonly call: Call | undefined;
  readonly onAnswer: (output: Json) => void;
}

export function ApprovalForm({ call, onAnswer }: AnswerProps) {
  const { client } = useSession();
  const [isEditing, setEditing] = useState(false);
  const [edited, setEdited] = useState<Json | undefined>(call?.arguments);
  const [comment, setComment] = useState('');
  const tools = useQuery({
    ...toolsQuery(client, call?.server ?? ''),
    enabled: isEditing && call?.server !== undefined,
  });
  const schema = tools.data?.find(({ name }) => name === call?.tool)?.inputSchema ?? { type: 'object', properties: {} };
  const changed = isEditing && !jsonEquals(edited, call?.arguments) ? { arguments: edited ?? {} } : undefined;
  const noted: Record<string, string> = comment.trim() ? { comment } : {};
  return (
    <Form className="space-y-3" onSubmit={() => onAnswer({ approved: true, ...noted, ...changed })}>
      {isEditing && <SchemaForm label="Make the call with" schema={schema} value={edited} onChange={setEdited} />}
      <Comment value={comment} onChange={setComment} />
      <Buttons>
        <Button type="submit" variant="primary">
          <Check /> {changed ? 'Approve with changes' : 'Approve'}
        </Button>
        <Button variant="danger" onClick={() => onAnswer({ approved: false, ...noted })}>
          <X /> Reject
        </Button>
        {call && (
          <Button
            variant="ghost"
            className="px-2.5 max-sm:basis-full!"
            aria-label={isEditing ? undefined : 'Edit the arguments'}
            onClick={() => {
              setEdited(call.arguments);
              setEditing(!isEditing);
            }}
          >
            <Pencil /> {isEditing ? 'Undo the edits' : 'Edit'}
          </Button>
        )}
      </Buttons>
    </Form>
  );
}

/** The consent is given at the provider, and the item then closes by itself. */
export function ConsentForm({ item: { data }, onAnswer }: AnswerProps) {
  return (
    <Buttons>
      <ConnectButton data={data} />
      <Button variant="danger" onClick={() => onAnswer({ approved: false })}>
        <X /> Decline
      </Button>
    </Buttons>
  );
}

export function ConnectButton({ data }: Pick<WorkItem, 'data'>) {
  const url = isJsonObject(data) && typeof data.url === 'string' ? data.url : undefined;
  return (
    <Button variant="primary" onClick={() => window.open(url, '_blank', 'noopener')}>
      <Plug /> Connect
    </Button>
  );
}

export function InputForm({ item, onAnswer }: AnswerProps) {
  const isForObject = typeof item.schema === 'object' && item.schema !== null && 'properties' in item.schema;
  const [value, setValue] = useState<Json | undefined>(isForObject ? {} : undefined);
  return (
    <Form className="space-y-3" onSubmit={() => onAnswer(value ?? null)}>
      <SchemaForm label="Your answer" schema={item.schema} value={value} onChange={setValue} />
      <Buttons>
        <Button type="submit" variant="primary">
          Send the answer
        </Button>
      </Buttons>
    </Form>
  );
}

const UNKNOWN_CHOICES = [
  { id: 'retry', label: 'It did not happen: send it again', note: 'If it did happen after all, it may happen twice.' },
  {
    id: 'result',
    label: 'It happened: go on with a result',
    note: 'Nothing is sent. Later steps use the result that you give.',
  },
  {
    id: 'fail',
    label: 'Fail the step',
    note: 'Nothing is sent or undone. The run fails, unless the workflow handles the error.',
  },
];
const ESCALATION_CHOICES = [
  { id: 'retry', label: 'Try again', note: 'The handoff is sent again.' },
  { id: 'result', label: 'Go on with a result', note: 'Nothing is sent. Later steps use the result that you give.' },
  { id: 'fail', label: 'Give up', note: 'The step fails, or a work item that was handed off goes back to a person.' },
];

const SETTLING_CHOICES = [
  { id: 'retry', label: 'It did not happen', note: 'The run is being undone, so it is not sent again.' },
  { id: 'result', label: 'It happened: undo it', note: 'Its compensation uses the result that you give.' },
  { id: 'fail', label: 'Leave it as it is', note: 'Nothing is sent or undone for this call.' },
];
const UNDO_CHOICES = [
  { id: 'retry', label: 'Try the undo again', note: 'It is sent again.' },
  { id: 'result', label: 'It has been undone', note: 'Nothing is sent. The other compensations go on.' },
  { id: 'fail', label: 'Leave it as it is', note: 'The others go on, and the run ends as not fully undone.' },
];

function choicesFor({ kind, data }: WorkItem) {
  if (isJsonObject(data) && data.undoing === true) return SETTLING_CHOICES;
  if (isJsonObject(data) && 'undoes' in data) return UNDO_CHOICES;
  return kind === 'unknown_outcome' ? UNKNOWN_CHOICES : ESCALATION_CHOICES;
}

/** No option is preselected, since each can do harm if it is the wrong one. */
export function ResolutionForm({ item, onAnswer }: AnswerProps) {
  const [resolution, setResolution] = useState('');
  const [result, setResult] = useState<Json>();
  const [comment, setComment] = useState('');
  const isUnknown = item.kind === 'unknown_outcome';
  const answer = {
    resolution,
    ...(resolution === 'result' && { result: result ?? null }),
    ...(comment.trim() && { comment }),
  };
  return (
    <Form className="space-y-3" onSubmit={() => onAnswer(answer)}>
      <fieldset className="space-y-2">
        <legend className="font-medium">
          {isUnknown ? 'Check in the other system what happened, then choose' : 'What should happen now?'}
        </legend>
        {choicesFor(item).map(({ id, label, note }) => (
          <label
            key={id}
            className="flex cursor-pointer gap-3 rounded-lg border px-3 py-2.5 hover:bg-muted/50 has-checked:border-primary has-checked:bg-primary-soft"
          >
            <input
              type="radio"
              name="resolution"
              required
              className="mt-0.5 size-4 shrink-0"
              checked={resolution === id}
              onChange={() => setResolution(id)}
            />
            <span>
              <span className="block font-medium">{label}</span>
              <span className="block text-xs text-muted-foreground">{note}</span>
            </span>
          </label>
        ))}
      </fieldset>
      {resolution === 'result' && (
        <SchemaForm
          label="Result"
          schema={{ type: 'object', description: 'Any JSON, as the call would have returned it.' }}
          value={result}
          onChange={setResult}
        />
      )}
      <Comment value={comment} onChange={setComment} />
      <Buttons>
        <Button type="submit" variant="primary">
          Confirm
        </Button>
      </Buttons>
    </Form>
  );
}

/** Enter must not approve: the comment may be the reason for a rejection. */
function Comment({ value, onChange }: { readonly value: string; readonly onChange: (text: string) => void }) {
  return (
    <Input
      aria-label="Comment"
      placeholder="Comment (optional)"
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
    />
  );
}

/** The second half of a double click could land on the next item, once the answered one has shrunk. */
function Buttons({ children }: { readonly children: ReactNode }) {
  return (
    <div
      className="flex flex-wrap gap-2 max-sm:*:h-11 max-sm:*:flex-1"
      onClickCapture={(event) => {
        if (event.detail < 2) return;
        event.preventDefault();
        event.stopPropagation();
      }}
    >
      {children}
    </div>
  );
}
