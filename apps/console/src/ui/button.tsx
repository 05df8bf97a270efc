import { LoaderCircle } from 'lucide-react';
import type { ComponentProps } from 'react';
import { Link } from 'react-router';
import { twMerge } from 'tailwind-merge';

const VARIANTS = {
  primary: 'bg-primary text-primary-foreground shadow-xs hover:bg-primary/90',
  outline: 'border border-input/70 bg-card shadow-xs hover:bg-muted',
  ghost: 'text-muted-foreground hover:bg-muted hover:text-foreground',
  danger: 'border border-danger/30 bg-card text-danger shadow-xs hover:bg-danger-soft',
};
const SIZES = { md: 'h-9 px-3.5', sm: 'h-7 gap-1.5 px-2.5 text-xs [&_svg]:size-3.5', icon: 'size-8' };

interface Look {
  readonly variant?: keyof typeof VARIANTS;
  /** An `icon` button needs an `aria-label`, which is also its tooltip. */
  readonly size?: keyof typeof SIZES;
}

const classesOf = (variant: Look['variant'] = 'outline', size: Look['size'] = 'md', more?: string) =>
  twMerge(
    'inline-flex shrink-0 items-center justify-center gap-2 rounded-lg font-medium whitespace-nowrap disabled:pointer-events-none disabled:opacity-50 [&_svg]:size-4 [&_svg]:shrink-0',
    VARIANTS[variant],
    SIZES[size],
    more,
  );

type ButtonProps = Look & ComponentProps<'button'> & { readonly busy?: boolean };

export function Button({ variant, size, busy, disabled, className, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      title={rest['aria-label']}
      disabled={disabled || busy}
      className={classesOf(variant, size, twMerge(busy && '[&_svg+svg]:hidden', className))}
      {...rest}
    >
      {busy && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function LinkButton({ variant, size, className, ...rest }: Look & ComponentProps<typeof Link>) {
  return <Link className={classesOf(variant, size, className)} {...rest} />;
}
