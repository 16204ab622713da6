import type { Hunk } from '../../../lib/text/line-diff.ts';

/** The changed lines with one line of context, marked as in a unified diff. Empty if the texts are the same. */
export async function diffOf(before: string, after: string): Promise<string> {
  const { hunksOf } = await import('../../../lib/text/line-diff.ts');
  const base = linesIn(before);
  const groups: Hunk[][] = [];
  for (const hunk of hunksOf(base, linesIn(after))) {
    const group = groups.at(-1);
    // Their lines of context meet.
    if (group && hunk.from - (group.at(-1)?.to ?? 0) <= 2) group.push(hunk);
    else groups.push([hunk]);
  }

  const marked = (mark: string, lines: string[]): string[] => lines.map((line) => mark + line);
  let shift = 0;
  return groups
    .flatMap((group) => {
      const from = Math.max(0, (group[0]?.from ?? 0) - 1);
      const to = Math.min(base.length, (group.at(-1)?.to ?? 0) + 1);
      const growth = group.reduce((sum, hunk) => sum + hunk.lines.length - (hunk.to - hunk.from), 0);
      const heading = `@@ -${from + 1},${to - from} +${from + 1 + shift},${to - from + growth} @@`;
      shift += growth;
      const body = group.flatMap((hunk, at) => [
        ...marked('-', base.slice(hunk.from, hunk.to)),
        ...marked('+', hunk.lines),
        ...marked(' ', base.slice(hunk.to, group[at + 1]?.from ?? to)),
      ]);
      return [heading, ...marked(' ', base.slice(from, group[0]?.from)), ...body];
    })
    .join('\n');
}

function linesIn(text: string): string[] {
  return text.replace(/\n$/, '').split('\n');
}
