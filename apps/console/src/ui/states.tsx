import { BelayError, messageOf } from '@belay/workflow-model';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { twMerge } from 'tailwind-merge';
import { TONES } from './badge.tsx';
import { Button } from './button.tsx';

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  readonly tone: keyof typeof ICONS;
  readonly title?: ReactNode;
  readonly action?: ReactNode;
  readonly className?: string | undefined;
  readonly children?: ReactNode;
}

export function Notice({ tone, title, action, className, children }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={twMerge('flex items-start gap-2.5 rounded-lg px-3.5 py-3', TONES[tone], className)}
    >
      <Icon className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
        {title && <p className="font-medium">{title}</p>}
        {children && <div className="text-foreground">{children}</div>}
      </div>
      {action}
    </div>
  );
}

interface ErrorProps {
  readonly error: unknown;
  readonly onRetry?: () => unknown;
  readonly className?: string;
}

/** Renders nothing for null, so that a mutation's `error` can be passed as it is. */
export function ErrorNotice({ error, onRetry, className }: ErrorProps) {
  if (!error) return null;
  const coded = error instanceof BelayError ? error : undefined;
  const isForbidden = coded?.code === 'forbidden';
  const action = onRetry && !isForbidden && (
    <Button size="sm" className="-my-1 text-foreground" onClick={() => void onRetry()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="danger" action={action} className={className}>
      <p className="whitespace-pre-wrap">{messageOf(error)}</p>
      {coded?.code === 'unreachable' && <p>Check that the server is running.</p>}
      {isForbidden && <p>Sign in with a key that may do this, or ask an admin for one.</p>}
      {coded?.diagnostics?.map(({ line, column, message, hint }) => (
        <p key={`${line}:${column}:${message}`} className="mt-1 text-xs">
          Line {line}: {message} {hint}
        </p>
      ))}
    </Notice>
  );
}

export function Loading({ what }: { readonly what: string }) {
  return (
    <p role="status" className="flex items-center justify-center gap-2 p-16 text-muted-foreground">
      <LoaderCircle className="size-4 animate-spin" />
      Loading {what}…
    </p>
  );
}

interface EmptyProps {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly action?: ReactNode;
  /** What to do next. */
  readonly children: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="flex flex-col items-center rounded-xl border border-dashed border-input px-6 py-14 text-center">
      <span className="grid size-10 place-items-center rounded-full bg-muted text-muted-foreground">
        <Icon className="size-5" />
      </span>
      <h2 className="mt-4 font-semibold">{title}</h2>
      <p className="mt-1 max-w-sm text-muted-foreground">{children}</p>
      {action && <div className="mt-5">{action}</div>}
    </div>
  );
}

interface LoadedProps<Data> {
  readonly query: UseQueryResult<Data>;
  readonly what: string;
  readonly children: (data: Data) => ReactNode;
}

/** A query's loading and error states. What was loaded stays in view when a refresh fails. */
export function Loaded<Data>({ query, what, children }: LoadedProps<Data>) {
  return (
    <>
      <ErrorNotice error={query.error} onRetry={query.refetch} className="mb-4" />
      {query.data === undefined ? !query.error && <Loading what={what} /> : children(query.data)}
    </>
  );
}
