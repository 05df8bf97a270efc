import { messageOf } from '@belay/workflow-model';
import { Compass } from 'lucide-react';
import { lazy } from 'react';
import { createBrowserRouter, Navigate, useRouteError } from 'react-router';
import { useSession } from '../api/session.ts';
import RunList from '../runs/run-list.tsx';
import { Button, LinkButton } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Shell } from './shell.tsx';
import { RequireKey } from './sign-in.tsx';

const AgentPage = lazy(() => import('../gateway/agent-page.tsx'));

const PAGES = [
  { path: 'runs', Component: RunList },
  { path: 'runs/:id', Component: lazy(() => import('../runs/run-page.tsx')) },
  { path: 'threads', Component: lazy(() => import('../threads/thread-list.tsx')) },
  { path: 'threads/:id', Component: lazy(() => import('../threads/thread-page.tsx')) },
  { path: 'inbox', Component: lazy(() => import('../inbox/inbox.tsx')) },
  { path: 'gateway', Component: lazy(() => import('../gateway/gateway.tsx')) },
  { path: 'gateway/toolsets/:name', Component: lazy(() => import('../gateway/toolset-page.tsx')) },
  { path: 'gateway/agents/:name', element: <AgentPage kind="agent" /> },
  { path: 'gateway/workflows/:name', element: <AgentPage kind="workflow" /> },
  { path: 'servers', Component: lazy(() => import('../servers/servers.tsx')) },
  { path: 'connect/:link', Component: lazy(() => import('../servers/connect-page.tsx')) },
  { path: 'policies', Component: lazy(() => import('../policies/policies.tsx')) },
  { path: 'keys', Component: lazy(() => import('../keys/keys.tsx')) },
  { path: 'audit', Component: lazy(() => import('../audit/audit.tsx')) },
  { path: 'workflows', Component: lazy(() => import('../editor/list/workflow-list.tsx')) },
  { path: 'workflows/:id', Component: lazy(() => import('../editor/page/open-workflow.tsx')) },
];

export function createRouter() {
  const pages = [{ index: true, Component: FirstPage }, ...PAGES, { path: '*', Component: NotFound }];
  const element = (
    <RequireKey>
      <Shell />
    </RequireKey>
  );
  return createBrowserRouter([{ element, children: [{ ErrorBoundary: Broken, children: pages }] }], {
    basename: '/console',
  });
}

/** A key that may only run has nothing to see but the gateway. */
function FirstPage() {
  const { can } = useSession();
  return <Navigate to={can('run') && !can('read') ? '/gateway' : '/runs'} replace />;
}

function NotFound() {
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no such page" action={<LinkButton to="/runs">See the runs</LinkButton>}>
        Check the address, or choose a section.
      </Empty>
    </Page>
  );
}

/** After an upgrade, an open tab asks for files that are gone. Reloading mends that. */
function Broken() {
  const error = useRouteError();
  return (
    <Page title="This page could not be shown" actions={<Button onClick={() => location.reload()}>Reload</Button>}>
      <Notice tone="danger">{messageOf(error)}</Notice>
    </Page>
  );
}
