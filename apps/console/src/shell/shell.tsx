import { useQuery } from '@tanstack/react-query';
import { Activity, Inbox, KeyRound, ScrollText, Server, ShieldCheck, Waypoints, Workflow } from 'lucide-react';
import { Suspense, useEffect, useRef } from 'react';
import { Link, NavLink, Outlet, useLocation } from 'react-router';
import { MOST_ITEMS, openItemsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { Badge } from '../ui/badge.tsx';
import { Loading } from '../ui/states.tsx';
import logo from './logo.svg';
import { SignOutButton } from './sign-out.tsx';
import { ThemeSwitch } from './theme.tsx';

const SECTIONS = [
  { to: '/runs', label: 'Runs', icon: Activity, scope: 'read' },
  { to: '/inbox', label: 'Inbox', icon: Inbox, scope: 'read' },
  { to: '/workflows', label: 'Workflows', icon: Workflow, scope: 'read' },
  { to: '/gateway', label: 'Gateway', icon: Waypoints, scope: 'run' },
  { to: '/servers', label: 'Servers', icon: Server, scope: 'read' },
  { to: '/policies', label: 'Policies', icon: ShieldCheck, scope: 'admin' },
  { to: '/keys', label: 'Keys', icon: KeyRound, scope: 'admin' },
  { to: '/audit', label: 'Audit', icon: ScrollText, scope: 'admin' },
] as const;

/** A sidebar on a laptop. On a phone the same parts are a top bar and a bottom bar. */
export function Shell() {
  const { me } = useSession();
  const content = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  useEffect(() => {
    content.current?.scrollTo(0, 0);
  }, [pathname]);
  return (
    <div className="grid h-dvh grid-cols-[minmax(0,1fr)_auto] grid-rows-[auto_minmax(0,1fr)_auto] md:grid-cols-[12.5rem_minmax(0,1fr)]">
      <a href="#content" className="fixed -top-20 left-2 z-50 rounded-lg bg-card p-3 shadow-lg focus:top-2">
        Skip to the content
      </a>
      <header className="flex h-14 items-center bg-card px-4 max-md:border-b md:border-r md:px-5">
        <Link to="/" className="flex items-center gap-2.5 text-base font-semibold tracking-tight">
          <img src={logo} alt="" className="size-6" />
          Belay
        </Link>
      </header>
      <Navigation />
      <footer className="col-start-2 row-start-1 flex gap-3 bg-card px-4 max-md:items-center max-md:border-b md:col-start-1 md:row-start-3 md:flex-col md:border-r md:pb-4">
        <ThemeSwitch />
        <div className="flex items-center justify-between md:border-t md:pt-3">
          <div className="min-w-0 max-md:hidden">
            <p className="truncate font-medium">{me.name}</p>
            <p className="truncate text-xs text-muted-foreground">{me.namespace} namespace</p>
          </div>
          <SignOutButton />
        </div>
      </footer>
      <main
        ref={content}
        id="content"
        tabIndex={-1}
        className="relative col-span-2 row-start-2 overflow-auto outline-none md:col-span-1 md:col-start-2 md:row-span-3 md:row-start-1"
      >
        <Suspense fallback={<Loading what="the page" />}>
          <Outlet />
        </Suspense>
      </main>
    </div>
  );
}

function Navigation() {
  const { client, can } = useSession();
  const waiting = useQuery({ ...openItemsQuery(client), enabled: can('read') }).data?.length ?? 0;
  return (
    <nav
      aria-label="Sections"
      className="col-span-2 row-start-3 flex gap-0.5 bg-card p-1.5 max-md:overflow-x-auto max-md:border-t md:col-span-1 md:row-start-2 md:flex-col md:border-r md:px-3"
    >
      {SECTIONS.filter(({ scope }) => can(scope)).map(({ to, label, icon: Icon }) => (
        <NavLink
          key={to}
          to={to}
          className="relative flex items-center rounded-lg py-1.5 font-medium text-muted-foreground hover:bg-muted hover:text-foreground aria-[current]:bg-primary-soft aria-[current]:text-primary max-md:flex-auto max-md:flex-col max-md:gap-0.5 max-md:text-[11px] md:h-9 md:gap-2.5 md:px-2.5"
        >
          <Icon className="size-4.5 md:size-4" />
          {label}
          {to === '/inbox' && waiting > 0 && (
            <Badge tone="warning" className="h-5 px-1.5 max-md:absolute max-md:top-0 max-md:left-3/5 md:ml-auto">
              {waiting < MOST_ITEMS ? waiting : `${MOST_ITEMS - 1}+`}
            </Badge>
          )}
        </NavLink>
      ))}
    </nav>
  );
}
