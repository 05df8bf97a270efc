import { useMutation, useQuery } from '@tanstack/react-query';
import { useParams } from 'react-router';
import { useSession } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Page } from '../ui/page.tsx';
import { ErrorNotice, Loading } from '../ui/states.tsx';

/**
 * Where a consent link leads if Belay must know who follows it. It waits for a click, since an address can also sign a
 * browser in with its sender's key.
 */
export default function ConnectPage() {
  const { link = '' } = useParams();
  const { client, me } = useSession();
  const { data: grant, error } = useQuery({
    queryKey: ['consent-link', link],
    queryFn: () => client.oauth.describeLink(link),
    retry: false,
  });
  const follow = useMutation({
    mutationFn: () => client.oauth.followLink(link),
    onSuccess: ({ url }) => location.assign(url),
  });
  return (
    <Page title="Connect an account">
      {error ? (
        <ErrorNotice error={error} />
      ) : grant ? (
        <Card className="max-w-xl space-y-4 p-5">
          <p>
            You are signed in to Belay as <strong>{me.name}</strong>. If that is not you, stop here.
          </p>
          <p>
            Next you sign in at the provider of <strong>{grant.server}</strong>. That account will be used by{' '}
            {grant.user === null ? (
              `every run in the namespace ${grant.namespace}`
            ) : (
              <>
                the runs that <strong>{grant.user}</strong> starts
              </>
            )}
            .
          </p>
          <ErrorNotice error={follow.error} />
          <Button variant="primary" busy={follow.isPending} onClick={() => follow.mutate()}>
            Continue as {me.name}
          </Button>
        </Card>
      ) : (
        <Loading what="the link" />
      )}
    </Page>
  );
}
