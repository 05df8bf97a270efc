import type { Grant } from '@belay/client';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Plug, Unplug } from 'lucide-react';
import { useState } from 'react';
import { useSession } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';
import { ErrorNotice } from '../ui/states.tsx';

/** Says whether a server that uses OAuth has its consent, and gives or withdraws that. */
export function Connection({ grant }: { readonly grant: Grant }) {
  const { server, user, connected } = grant;
  const { client, can } = useSession();
  const queries = useQueryClient();
  const [isAsking, setAsking] = useState(false);
  const connect = useMutation({
    mutationFn: () => client.oauth.login({ server }),
    onSuccess: ({ url }) => location.assign(url),
  });
  const scope = user === null ? 'admin' : 'run';
  const disconnect = async () => {
    await client.oauth.logout(server);
    // Not the server's tools, which can no longer be listed.
    void queries.invalidateQueries({ queryKey: ['servers'], predicate: ({ queryKey }) => queryKey[1] !== server });
  };
  return (
    <div className="space-y-2 border-t px-4 py-2.5">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="text-muted-foreground">
          {describe(grant)} {!can(scope) && `Changing that needs the ${scope} scope.`}
        </p>
        {can(scope) &&
          (connected ? (
            <Button size="sm" onClick={() => setAsking(true)}>
              <Unplug /> Disconnect
            </Button>
          ) : (
            <Button size="sm" variant="primary" busy={connect.isPending} onClick={() => connect.mutate()}>
              <Plug /> Connect
            </Button>
          ))}
      </div>
      <ErrorNotice error={connect.error} />
      {isAsking && (
        <ConfirmDialog
          title={`Disconnect ${server}?`}
          description={`Its tokens are erased, and ${user === null ? 'all' : 'your'} calls to it wait for a new consent.`}
          confirm="Disconnect"
          action={disconnect}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}

function describe({ user, connected, granted_at: at }: Grant): string {
  const since = at === null ? '' : ` since ${new Date(at).toLocaleString()}`;
  if (user === null)
    return connected ? `An account is connected for everyone${since}.` : 'Calls wait until an account is connected.';
  return connected ? `Your account is connected${since}.` : 'Your calls wait until you connect your own account.';
}
