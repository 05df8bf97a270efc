import { MarkerType } from '@xyflow/react';

/** The head of an edge. Its colour suits both themes. */
export const ARROW = { type: MarkerType.ArrowClosed, width: 14, height: 14, color: '#9092a1' };

/** How a whole graph is brought into view. */
export const FIT = { maxZoom: 1, padding: '24px' } as const;
