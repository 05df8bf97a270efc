import type { WorkItem } from '@belay/client';
import { asText, isJsonObject, type Json } from '@belay/workflow-model';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { CircleHelp, MessageSquare, Plug, ShieldCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { twMerge } from 'tailwind-merge';
import { type Session, useSession } from '../api/session.ts';
import { Badge } from '../ui/badge.tsx';
import { Section } from '../ui/facts.tsx';
import { ErrorNotice, Notice } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { ApprovalForm, ConnectButton, ConsentForm, InputForm, ResolutionForm } from './answer-forms.tsx';
import { callOf, DataView } from './item-data.tsx';
import { Quorum } from './quorum.tsx';

const KINDS = {
  approval: { label: 'Approval', tone: 'warning', icon: ShieldCheck, Form: ApprovalForm },
  input: { label: 'Question', tone: 'info', icon: MessageSquare, Form: InputForm },
  unknown_outcome: { label: 'Unknown outcome', tone: 'danger', icon: CircleHelp, Form: ResolutionForm },
  escalation: { label: 'Escalation', tone: 'danger', icon: TriangleAlert, Form: ResolutionForm },
  authorization: { label: 'Consent', tone: 'warning', icon: Plug, Form: ConsentForm },
} as const;

/** Scrolls an error into view, since it may be far from the button that was pressed. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

interface ItemCardProps {
  readonly item: WorkItem;
  /** The item is no longer open, so the card fetches it to show how it was closed. */
  readonly isGone?: boolean;
  /** Says which run and step it belongs to. By default, the step alone is named. */
  readonly origin?: ReactNode;
  readonly className?: string;
}

export function ItemCard({ item: listed, isGone = false, origin, className }: ItemCardProps) {
  const session = useSession();
  const { workItems } = session.client;
  const queries = useQueryClient();
  const answer = useMutation({
    mutationFn: ({ shown, output }: { shown: WorkItem; output: Json }) => workItems.answer(shown, output),
    onSettled: () => void queries.invalidateQueries({ queryKey: ['work-items'] }),
  });
  const isClosedByAnswer = answer.isSuccess && answer.data.status !== 'open';
  const { data: item = listed } = useQuery({
    queryKey: ['work-item', listed.id],
    queryFn: () => workItems.get(listed.id),
    enabled: isGone || isClosedByAnswer,
  });
  const { label, tone, icon: Icon, Form } = KINDS[item.kind];
  const call = callOf(item);
  const isOpen = item.status === 'open';
  const isUnknown = item.kind === 'unknown_outcome' && call?.reason !== undefined;
  const refusal = whyUnanswerable(item, session);
  return (
    <article
      aria-label={`${label} at ${item.step}`}
      className={twMerge('space-y-3.5 rounded-xl border bg-card p-4 shadow-xs sm:p-5', className)}
    >
      <header className="flex flex-wrap items-center justify-between gap-2 text-xs text-muted-foreground">
        <Badge tone={isOpen ? tone : 'neutral'}>
          <Icon /> {label}
        </Badge>
        <span className="min-w-0 flex-1 truncate max-sm:order-last max-sm:basis-full">{origin ?? item.step}</span>
        <Ago at={item.created_at} />
      </header>
      <h2 className="text-[15px] font-medium whitespace-pre-wrap wrap-anywhere">
        {isUnknown ? `${call.name || 'The call'} may or may not have run.` : headlineOf(item)}
      </h2>
      {isUnknown && (
        <Section title="Why it is unknown">
          <p className="wrap-anywhere">{call.reason}</p>
        </Section>
      )}
      {item.kind === 'authorization' ? (
        <p className="text-muted-foreground wrap-anywhere">
          {isJsonObject(item.data) && asText(item.data.reason ?? '')}
        </p>
      ) : call ? (
        <DataView title={item.kind === 'approval' ? 'Arguments' : 'What was sent'} value={call.arguments} />
      ) : (
        item.data !== null && <DataView title="Details" value={item.data} />
      )}
      {isJsonObject(item.data) && item.kind === 'escalation' && 'args' in item.data && (
        <DataView title="The call to undo" value={{ args: item.data.args ?? null, result: item.data.result ?? null }} />
      )}
      <Quorum item={item} />
      {answer.error && (
        <div ref={reveal} className="scroll-m-4">
          <ErrorNotice error={answer.error} />
        </div>
      )}
      {!isOpen ? (
        <div role="status">
          <Answer item={item} />
        </div>
      ) : refusal && item.kind === 'authorization' ? (
        <ConnectButton data={item.data} />
      ) : refusal ? (
        <Notice tone="info">{refusal}</Notice>
      ) : (
        <fieldset disabled={answer.isPending || isClosedByAnswer} className="min-w-0">
          <Form
            key={item.version}
            item={item}
            call={call}
            onAnswer={(output) => answer.mutate({ shown: item, output })}
          />
        </fieldset>
      )}
    </article>
  );
}

function Answer({ item: { kind, status, completed_by: by, output } }: { readonly item: WorkItem }) {
  if (status !== 'completed')
    return (
      <p className="text-muted-foreground">
        {status === 'expired' ? 'Its time ran out.' : 'It no longer needs an answer.'}
      </p>
    );
  if (kind === 'authorization' && isJsonObject(output))
    return <p className="text-muted-foreground">{output.authorized ? 'Consent was given.' : `Declined by ${by}.`}</p>;
  return <DataView title={by === null ? 'Settled by a late result' : `Answered by ${by}`} value={output} />;
}

/** Why this key cannot answer the item, if it cannot. That saves filling in a form that the server would refuse. */
function whyUnanswerable(
  { kind, data, approvers, excluded, answers }: WorkItem,
  { me, can }: Session,
): string | undefined {
  const isOwnConsent = kind === 'authorization' && isJsonObject(data) && data.user === me.name;
  const scope = kind === 'input' || isOwnConsent ? 'run' : 'approve';
  if (!can(scope)) return `Answering needs a key with the ${scope} scope. Ask an admin for one.`;
  if (excluded.includes(me.name)) return 'You asked for this run, so someone else must answer.';
  if (answers.some((answer) => answer.by === me.name && !answer.void))
    return 'You have approved this. It waits for someone else.';
  if (!approvers || [me.name, ...me.roles].some((held) => approvers.includes(held))) return undefined;
  return `Only a key with one of these names or roles may answer: ${approvers.join(', ')}.`;
}

/** The prompt of a failed undo ends with the API's names for the answers, which the form does not use. */
function headlineOf({ kind, data, prompt }: WorkItem): string {
  return kind === 'escalation' && isJsonObject(data) && typeof data.summary === 'string' ? data.summary : prompt;
}
