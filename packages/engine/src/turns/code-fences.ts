/** The contents of each fenced block. A fence that is never closed runs to the end. */
export function fencedBlocks(text: string): string[] {
  const blocks: string[][] = [];
  let fence: string | undefined;
  for (const line of text.split(/\r?\n/)) {
    const mark = /^ {0,3}(`{3,}|~{3,})([^`]*)$/.exec(line);
    if (fence === undefined) {
      fence = mark?.[1];
      if (fence !== undefined) blocks.push([]);
    } else if (mark?.[1]?.startsWith(fence) && mark[2]?.trim() === '') fence = undefined;
    else blocks.at(-1)?.push(line);
  }
  return blocks.map((lines) => lines.join('\n'));
}
