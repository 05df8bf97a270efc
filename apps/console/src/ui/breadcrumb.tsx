import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { PageTitle } from './page.tsx';

interface BreadcrumbProps {
  readonly section: string;
  readonly to: string;
  readonly title: string;
  /** A badge, after the title. */
  readonly children: ReactNode;
}

/** The heading of a page that fills the shell. */
export function Breadcrumb({ section, to, title, children }: BreadcrumbProps) {
  return (
    <div className="flex items-center gap-1.5">
      <PageTitle>{title}</PageTitle>
      <Link to={to} className="text-muted-foreground hover:text-foreground">
        {section}
      </Link>
      <ChevronRight className="size-3.5 shrink-0 text-muted-foreground" />
      <h1 className="mr-1.5 truncate text-base font-semibold tracking-tight">{title}</h1>
      {children}
    </div>
  );
}
