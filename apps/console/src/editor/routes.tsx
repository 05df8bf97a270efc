import { lazy } from 'react';
import { Route, Routes } from 'react-router';
import { WorkflowList } from './list/workflow-list.tsx';

const OpenWorkflow = lazy(() => import('./page/open-workflow.tsx'));

/** Everything under `/console/workflows`. Other pages link to `/workflows/{id}` and `/workflows/new`. */
export default function WorkflowRoutes() {
  return (
    <Routes>
      <Route index element={<WorkflowList />} />
      <Route path=":id/*" element={<OpenWorkflow />} />
    </Routes>
  );
}
