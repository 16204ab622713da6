import { type Hunk, hunksOf } from '../../src/lib/text/line-diff.ts';

export interface Merged {
  /** Both sides' changes. Where they clash, what was saved first stays. */
  text: string;
  /** The same, with the later side in each clash. */
  otherwise: string;
  /** The later side of each clash. */
  clashes: string[];
}

/** A three-way merge by lines, of two texts that both began as `base`. */
export function merge(base: string, saved: string, incoming: string): Merged {
  const lines = base.split('\n');
  const [first, second] = [hunksOf(lines, saved.split('\n')), hunksOf(lines, incoming.split('\n'))];
  const savedHunks = new Set(first);
  const text: string[][] = [];
  const otherwise: string[][] = [];
  const clashes: string[] = [];
  let at = 0;
  for (const { from, to, hunks } of clusters([...first, ...second])) {
    const side = (isSaved: boolean): string[] | null => {
      const here = hunks.filter((hunk) => savedHunks.has(hunk) === isSaved);
      return here.length > 0 ? applied(lines, from, to, here) : null;
    };
    const [earlier, later] = [side(true), side(false)];
    if (earlier && later && earlier.join('\n') !== later.join('\n')) clashes.push(later.join('\n').trim());
    text.push(lines.slice(at, from), earlier ?? later ?? []);
    otherwise.push(lines.slice(at, from), later ?? earlier ?? []);
    at = to;
  }
  const whole = (parts: string[][]): string => [...parts, lines.slice(at)].flat().join('\n');
  return { text: whole(text), otherwise: whole(otherwise), clashes };
}

export function countChanges(before: string, after: string): { linesAdded: number; linesRemoved: number } {
  const hunks = hunksOf(before.split('\n'), after.split('\n'));
  return {
    linesAdded: hunks.reduce((sum, { lines }) => sum + lines.length, 0),
    linesRemoved: hunks.reduce((sum, { from, to }) => sum + to - from, 0),
  };
}

/** Hunks that touch the same lines, or that add at the same place. */
function clusters(hunks: Hunk[]): { from: number; to: number; hunks: Hunk[] }[] {
  const found: { from: number; to: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    const last = found.at(-1);
    if (last && (hunk.from < last.to || (hunk.from === last.from && hunk.to === last.to))) {
      last.to = Math.max(last.to, hunk.to);
      last.hunks.push(hunk);
    } else found.push({ from: hunk.from, to: hunk.to, hunks: [hunk] });
  }
  return found;
}

function applied(base: string[], from: number, to: number, hunks: Hunk[]): string[] {
  const parts = hunks.flatMap((hunk, index) => [base.slice(hunks[index - 1]?.to ?? from, hunk.from), hunk.lines]);
  return [...parts, base.slice(hunks.at(-1)?.to ?? from, to)].flat();
}
