import type { Key } from '@belay/client';
import { useQuery } from '@tanstack/react-query';
import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { keysQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Ago } from '../ui/time.tsx';
import { CreateKeyDialog } from './create-key-dialog.tsx';

export default function Keys() {
  const { client, can } = useSession();
  const keys = useQuery(keysQuery(client));
  const [isCreating, setCreating] = useState(false);
  const [doomed, setDoomed] = useState<Key>();
  const create = can('admin') && (
    <Button variant="primary" onClick={() => setCreating(true)}>
      <Plus /> New key
    </Button>
  );
  return (
    <Page title="Keys" description="Who may use the API and this console, and for what." actions={create}>
      <Loaded query={keys} what="the keys">
        {(all) =>
          all.length === 0 ? (
            <Empty icon={KeyRound} title="There is only the first admin key">
              Give each person and program a key of its own, so that runs and approvals show who acted.
            </Empty>
          ) : (
            <Table
              label="Keys"
              className="max-sm:[&_tr>:nth-child(n+3):not(:last-child)]:hidden"
              columns={['Name', 'Scopes', 'Roles', 'Namespace', 'Created', '']}
            >
              {all.map((key) => (
                <tr key={key.id}>
                  <td className="min-w-32 font-medium wrap-anywhere">{key.name}</td>
                  <td>
                    <span className="flex flex-wrap gap-1">
                      {key.scopes.map((scope) => (
                        <Badge key={scope} tone={scope === 'admin' ? 'primary' : 'neutral'}>
                          {scope}
                        </Badge>
                      ))}
                    </span>
                  </td>
                  <td className="text-muted-foreground">{key.roles.join(', ') || 'None'}</td>
                  <td className="text-muted-foreground">{key.namespace}</td>
                  <td className="text-muted-foreground">
                    <Ago at={key.created_at} /> by {key.created_by}
                  </td>
                  <td className="text-right">
                    <Button size="sm" aria-label={`Revoke ${key.name}`} onClick={() => setDoomed(key)}>
                      Revoke
                    </Button>
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Loaded>
      {isCreating && <CreateKeyDialog onCreated={() => void keys.refetch()} onClose={() => setCreating(false)} />}
      {doomed && (
        <ConfirmDialog
          title={`Revoke ${doomed.name}?`}
          description="Whoever uses this key loses access. This cannot be undone."
          confirm="Revoke the key"
          action={() => client.keys.revoke(doomed.id).then(() => keys.refetch())}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </Page>
  );
}
