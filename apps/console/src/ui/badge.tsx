import type { ComponentProps } from 'react';
import { twMerge } from 'tailwind-merge';

export const TONES = {
  neutral: 'bg-muted text-muted-foreground',
  primary: 'bg-primary-soft text-primary',
  success: 'bg-success-soft text-success',
  warning: 'bg-warning-soft text-warning',
  danger: 'bg-danger-soft text-danger',
  info: 'bg-info-soft text-info',
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = 'neutral', className, ...rest }: { readonly tone?: Tone } & ComponentProps<'span'>) {
  const shape =
    'inline-flex h-5.5 shrink-0 items-center gap-1 rounded-full px-2 text-xs font-medium whitespace-nowrap [&_svg]:size-3';
  return <span className={twMerge(shape, TONES[tone], className)} {...rest} />;
}
