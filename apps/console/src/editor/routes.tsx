import { Route, Routes } from 'react-router';
import { Page } from '../ui/page.tsx';

/** Everything under `/console/workflows`. Other pages link to `/workflows/{id}` and `/workflows/new`. */
export default function WorkflowRoutes() {
  return (
    <Routes>
      <Route path="*" element={<Page title="Workflows">{null}</Page>} />
    </Routes>
  );
}
