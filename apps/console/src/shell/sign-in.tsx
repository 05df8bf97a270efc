import { createClient } from '@belay/client';
import { BelayError } from '@belay/workflow-model';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { CURRENT_KEY, isRefusal } from '../api/query-client.ts';
import { savedKey } from '../api/saved-key.ts';
import { type Session, SessionContext } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Field, Input } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { PageTitle } from '../ui/page.tsx';
import { ErrorNotice, Loading } from '../ui/states.tsx';
import logo from './logo.svg';

const connect = (apiKey: string) => createClient({ url: location.origin, apiKey });

/** Shows its children once the server has accepted the saved key, and until then the form that asks for one. */
export function RequireKey({ children }: { readonly children: ReactNode }) {
  const key = savedKey.use();
  const {
    data: me,
    error,
    refetch,
  } = useQuery({
    queryKey: [CURRENT_KEY, key],
    queryFn: () => connect(key ?? '').keys.current(),
    enabled: key !== null,
    retry: false,
  });
  const session = useMemo((): Session | undefined => {
    if (!me || key === null) return undefined;
    return { me, client: connect(key), can: (scope) => me.scopes.includes(scope) || me.scopes.includes('admin') };
  }, [key, me]);
  const refused = isRefusal(error, 401) || (error instanceof BelayError && error.code === 'bad_settings');
  if (session && !refused) {
    return (
      <SessionContext key={key} value={session}>
        {children}
      </SessionContext>
    );
  }
  if (key !== null && !error) return <Loading what="Belay" />;
  return (
    <SignIn refused={refused} onSubmit={(given) => (given === key ? void refetch() : savedKey.set(given))}>
      {!refused && <ErrorNotice error={error} onRetry={refetch} />}
    </SignIn>
  );
}

interface SignInProps {
  readonly refused: boolean;
  readonly onSubmit: (key: string) => void;
  readonly children: ReactNode;
}

function SignIn({ refused, onSubmit, children }: SignInProps) {
  const [given, setGiven] = useState('');
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <PageTitle>Sign in</PageTitle>
      <Card className="w-full max-w-sm p-8">
        <img src={logo} alt="" className="size-10" />
        <h1 className="mt-5 text-xl font-semibold tracking-tight">Sign in to Belay</h1>
        <Form className="mt-5 grid gap-4" onSubmit={() => onSubmit(given.trim())}>
          {children}
          <Field
            label="API key"
            error={refused ? 'That key was not accepted. It may be mistyped, or have been revoked.' : undefined}
          >
            {(control) => (
              <Input
                {...control}
                type="password"
                autoComplete="current-password"
                autoFocus
                required
                value={given}
                onChange={(event) => setGiven(event.target.value)}
              />
            )}
          </Field>
          <Button type="submit" variant="primary">
            Sign in
          </Button>
        </Form>
        <p className="mt-5 text-xs/5 text-muted-foreground">
          If you started Belay, the first key is in <code>.belay/admin.key</code> or <code>BELAY_ADMIN_KEY</code>.
          Otherwise, ask an admin for one.
        </p>
      </Card>
    </main>
  );
}
