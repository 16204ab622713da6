import { diffArrays } from 'diff';

/** The search for the shortest diff takes time by the square of its length, so both it and its work are limited. */
const MAX_COMPARISONS = 500_000;
const MAX_EDITS = 300;

/** `lines` take the place of the base's lines from `from` up to `to`. */
export interface Hunk {
  from: number;
  to: number;
  lines: string[];
}

/**
 * What turns `base` into `changed`. Where the shortest diff is too long to find, the texts are lined up by the lines
 * that each has once, and only the stretches between those are searched.
 */
export function hunksOf(base: string[], changed: string[]): Hunk[] {
  const shortest = searched(base, changed, { left: MAX_COMPARISONS });
  if (shortest) return shortest;
  const budget = { left: MAX_COMPARISONS };
  const hunks: Hunk[] = [];
  let [from, start] = [0, 0];
  for (const anchor of [...anchorsOf(base, changed), { inBase: base.length, inChanged: changed.length }]) {
    let { inBase: to, inChanged: end } = anchor;
    while (from < to && start < end && base[from] === changed[start]) [from, start] = [from + 1, start + 1];
    while (from < to && start < end && base[to - 1] === changed[end - 1]) [to, end] = [to - 1, end - 1];
    if (from < to || start < end) {
      const lines = changed.slice(start, end);
      const found = searched(base.slice(from, to), lines, budget) ?? [{ from: 0, to: to - from, lines }];
      for (const hunk of found) hunks.push({ ...hunk, from: from + hunk.from, to: from + hunk.to });
    }
    [from, start] = [anchor.inBase + 1, anchor.inChanged + 1];
  }
  return hunks;
}

function searched(base: string[], changed: string[], budget: { left: number }): Hunk[] | null {
  const comparator = (a: string, b: string): boolean => budget.left-- > 0 && a === b;
  const changes = budget.left > 0 && diffArrays(base, changed, { comparator, maxEditLength: MAX_EDITS });
  if (!changes) return null;
  const hunks: Hunk[] = [];
  let at = 0;
  let open: Hunk | null = null;
  for (const { added, removed, value } of changes) {
    if (!added && !removed) open = null;
    else if (!open) {
      open = { from: at, to: at, lines: [] };
      hunks.push(open);
    }
    if (!added) at += value.length;
    if (open) Object.assign(open, { to: at, lines: added ? open.lines.concat(value) : open.lines });
  }
  return hunks;
}

interface Anchor {
  inBase: number;
  inChanged: number;
  before?: Anchor;
}

/** The longest series of lines that each text has once, and in the same order. */
function anchorsOf(base: string[], changed: string[]): Anchor[] {
  const places = placesOfSingles(base);
  /** For each length, the series of that length which ends soonest in the base. */
  const ends: Anchor[] = [];
  for (const [line, inChanged] of placesOfSingles(changed)) {
    const inBase = places.get(line) ?? -1;
    if (inBase < 0 || inChanged < 0) continue;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle]?.inBase ?? 0) < inBase) low = middle + 1;
      else high = middle;
    }
    ends[low] = { inBase, inChanged, before: ends[low - 1] };
  }
  const anchors: Anchor[] = [];
  for (let anchor = ends.at(-1); anchor; anchor = anchor.before) anchors.push(anchor);
  return anchors.reverse();
}

/** A line that comes more than once has the place -1. */
function placesOfSingles(lines: string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [at, line] of lines.entries()) places.set(line, places.has(line) ? -1 : at);
  return places;
}
