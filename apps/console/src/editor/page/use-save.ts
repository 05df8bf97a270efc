import { ApiError, type Client } from '@belay/client';
import { BelayError } from '@belay/workflow-model';
import { queryOptions, useMutation, useQueryClient } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { isRefusal } from '../../api/query-client.ts';
import { useSession } from '../../api/session.ts';
import { addressOf, type Subject } from '../addresses.ts';
import type { Draft } from '../drafts/draft.ts';
import { type Base, slotOf } from '../drafts/stored-drafts.ts';

/** A workflow's current revision, or null if it is not registered. */
export const headQuery = (client: Client, id: string) =>
  queryOptions({
    queryKey: ['workflow-head', id],
    queryFn: async (): Promise<Base | null> => {
      try {
        const { revision, source } = await client.workflows.get(id);
        return { revision, source };
      } catch (error) {
        if (isRefusal(error, 404)) return null;
        throw error;
      }
    },
    gcTime: 0,
  });

export const isConflict = (error: unknown) => error instanceof ApiError && error.code === 'revision_changed';

/**
 * Saves the draft. `mutate` takes the revision that it is based on, and the server refuses the save if that is no
 * longer current.
 */
export function useSave(subject: Subject, draft: Draft) {
  const { client, me } = useSession();
  const queries = useQueryClient();
  const navigate = useNavigate();
  const { id } = subject;
  const save = useMutation({
    mutationFn: async (ifRevision: number | undefined) => {
      const { source } = draft.get();
      const saved = await (id === undefined
        ? client.workflows.create(source).catch(explainTaken)
        : client.workflows.put(id, source, { ifRevision }));
      const base = { revision: saved.revision, source };
      const { queryKey } = headQuery(client, saved.id);
      await queries.cancelQueries({ queryKey });
      if (id === undefined) draft.moveTo(slotOf(me.namespace, saved), base);
      else draft.rebase(base);
      queries.setQueryData(queryKey, base);
      void queries.invalidateQueries({ queryKey: ['workflows'] });
      return saved;
    },
    onError: async (error) => {
      if (id !== undefined && isConflict(error)) await queries.refetchQueries(headQuery(client, id));
    },
  });
  // A callback given here is dropped if the page has been left in the meantime.
  const mutate = (ifRevision: number | undefined) =>
    save.mutate(ifRevision, {
      onSuccess: (saved) => id === undefined && void navigate(addressOf(saved), { replace: true }),
    });
  return { ...save, mutate };
}

function explainTaken(error: unknown): never {
  if (!(error instanceof ApiError) || error.code !== 'workflow_exists') throw error;
  throw new BelayError(
    error.code,
    'Another workflow has this id. Change this one’s "id", or its name if it has no id.',
  );
}
