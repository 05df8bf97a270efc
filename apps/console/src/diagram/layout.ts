import { Graph, layout } from '@dagrejs/dagre';

export interface Point {
  readonly x: number;
  readonly y: number;
}

interface Link {
  readonly source: string;
  readonly target: string;
}

export interface LayoutOptions {
  readonly width: number;
  readonly height: number;
  readonly direction?: 'TB' | 'LR' | undefined;
}

/** Each node's top left corner, and for each link the points of a route that passes around the nodes. */
export function layOut(
  ids: readonly string[],
  links: readonly Link[],
  { width, height, direction = 'TB' }: LayoutOptions,
) {
  // Numbers stand in for the ids, which dagre would use as keys of plain objects.
  const names = new Map(ids.map((id, index) => [id, `n${index}`]));
  const boxes = new Map(ids.map((id) => [id, { width, height, x: 0, y: 0 }]));
  const lines = links.map((link) => ({ link, label: { points: new Array<Point>() } }));
  const graph = new Graph({ multigraph: true }).setGraph({ rankdir: direction, nodesep: 32, ranksep: 44 });
  for (const [id, box] of boxes) graph.setNode(names.get(id) ?? '', box);
  lines.forEach(({ link, label }, index) => {
    const [from, to] = [names.get(link.source), names.get(link.target)];
    if (from && to) graph.setEdge(from, to, label, `e${index}`);
  });
  layout(graph);
  return {
    positions: new Map(
      [...boxes].map(([id, { x, y }]): [string, Point] => [id, { x: x - width / 2, y: y - height / 2 }]),
    ),
    routes: lines.map(({ label }) => label.points),
  };
}
