import { LogOut } from 'lucide-react';
import { useState } from 'react';
import { savedKey } from '../api/saved-key.ts';
import { useSession } from '../api/session.ts';
import { listDrafts, removeDraft } from '../editor/drafts/stored-drafts.ts';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';

/** Signing out deletes the drafts, so that the browser's next user cannot read them. It asks first if there are any. */
export function SignOutButton() {
  const { namespace } = useSession().me;
  const [isAsking, setAsking] = useState(false);
  const signOut = () => {
    for (const { slot } of listDrafts(namespace)) removeDraft(slot);
    savedKey.set(null);
  };
  return (
    <>
      <Button
        variant="ghost"
        size="icon"
        aria-label="Sign out"
        onClick={() => (listDrafts(namespace).length > 0 ? setAsking(true) : signOut())}
      >
        <LogOut />
      </Button>
      {isAsking && (
        <ConfirmDialog
          title="Discard your drafts?"
          description="Signing out removes your unsaved workflow changes from this browser. To keep them, go back and save or export them."
          confirm="Discard and sign out"
          action={async () => signOut()}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
