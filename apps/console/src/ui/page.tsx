import type { ReactNode } from 'react';
import { twMerge } from 'tailwind-merge';

interface PageProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly actions?: ReactNode;
  readonly className?: string;
  readonly children: ReactNode;
}

/** A column with a heading. A page with a canvas does without it, and fills the shell with `h-full`. */
export function Page({ title, description, actions, className, children }: PageProps) {
  return (
    <div className={twMerge('mx-auto max-w-6xl px-4 py-6 md:px-8 md:py-8', className)}>
      <PageTitle>{title}</PageTitle>
      <header className="mb-6 flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0">
          <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {description && <p className="mt-1 text-muted-foreground">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function PageTitle({ children }: { readonly children: string }) {
  return <title>{`${children} · Belay`}</title>;
}
