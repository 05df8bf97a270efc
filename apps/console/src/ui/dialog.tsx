import { X } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef } from 'react';
import { twMerge } from 'tailwind-merge';
import { Button } from './button.tsx';

interface DialogProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly onClose: () => void;
  readonly className?: string;
  readonly children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps the focus inside, and closes it on Escape. */
export function Dialog({ title, description, onClose, className, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement;
    if (!dialog.current?.open) dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={onClose}
      className={twMerge(
        'm-auto w-lg max-w-[calc(100vw-2rem)] rounded-2xl border bg-card p-6 text-foreground shadow-xl backdrop:bg-scrim',
        className,
      )}
    >
      <h2 id={id} className="pr-8 text-base font-semibold wrap-anywhere">
        {title}
      </h2>
      {description && <p className="mt-1 text-muted-foreground wrap-anywhere">{description}</p>}
      <div className="mt-5">{children}</div>
      <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-4 right-4" onClick={onClose}>
        <X />
      </Button>
    </dialog>
  );
}

export function DialogActions({ children }: { readonly children: ReactNode }) {
  return <div className="mt-6 flex flex-wrap justify-end gap-2">{children}</div>;
}
