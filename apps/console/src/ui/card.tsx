import type { ComponentProps } from 'react';
import { twMerge } from 'tailwind-merge';

export function Card({ className, ...rest }: ComponentProps<'div'>) {
  return <div className={twMerge('rounded-xl border bg-card shadow-xs', className)} {...rest} />;
}
