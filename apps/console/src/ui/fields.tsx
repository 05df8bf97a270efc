import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { twMerge } from 'tailwind-merge';

const CONTROL =
  'w-full min-w-0 rounded-lg border border-input bg-card px-3 placeholder:text-muted-foreground/80 focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-danger max-sm:text-base';

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return <input className={twMerge(CONTROL, 'h-9', className)} {...rest} />;
}

/** Grows with its text. */
export function Textarea({ className, ...rest }: ComponentProps<'textarea'>) {
  return (
    <textarea
      className={twMerge(CONTROL, 'field-sizing-content block max-h-80 min-h-9 resize-none py-[7px]', className)}
      {...rest}
    />
  );
}

export function Select({ className, ...rest }: ComponentProps<'select'>) {
  return (
    <span className={twMerge('relative block', className)}>
      <select className={twMerge(CONTROL, 'h-9 appearance-none truncate pr-8')} {...rest} />
      <ChevronDown className="pointer-events-none absolute top-2.5 right-2.5 size-4 text-muted-foreground" />
    </span>
  );
}

/** What ties a control to its label and its notes. */
export interface ControlProps {
  readonly id: string;
  readonly 'aria-describedby': string;
  readonly 'aria-invalid': boolean;
  readonly 'aria-required': boolean;
}

interface FieldProps {
  readonly label: string;
  readonly required?: boolean | undefined;
  readonly hint?: ReactNode;
  readonly error?: string | undefined;
  /** At the far end of the label's line. */
  readonly aside?: ReactNode;
  readonly children: (control: ControlProps) => ReactNode;
}

export function Field({ label, required = false, hint, error, aside, children }: FieldProps) {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <div className="flex items-center gap-1">
        <label htmlFor={id} className="font-medium wrap-anywhere">
          {label}
        </label>
        {required && <RequiredMark />}
        <span className="ml-auto">{aside}</span>
      </div>
      {children({ id, 'aria-describedby': `${id}-notes`, 'aria-invalid': Boolean(error), 'aria-required': required })}
      <div id={`${id}-notes`} className="space-y-1 text-xs wrap-anywhere empty:hidden">
        {error && <p className="text-danger">{error}</p>}
        {hint && <p className="text-muted-foreground">{hint}</p>}
      </div>
    </div>
  );
}

export function RequiredMark() {
  return (
    <span aria-hidden title="Required" className="text-danger">
      *
    </span>
  );
}
