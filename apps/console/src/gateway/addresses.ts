import type { AgentListing } from '@belay/client';

export const toolsetPage = (name: string) => `/gateway/toolsets/${encodeURIComponent(name)}`;

export const agentPage = ({ kind, name }: Pick<AgentListing, 'kind' | 'name'>) =>
  `/gateway/${kind}s/${encodeURIComponent(name)}`;
