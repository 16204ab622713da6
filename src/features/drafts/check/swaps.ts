import type { Metric } from '../../../../servers/drafts/contract/draft.ts';
import type { Figure } from './figures.ts';
import { spaced } from './names.ts';
import { isValueOf } from './snapshot.ts';

/** Each pair is tried, and no sentence that a person reads has more. */
const MAX_FIGURES = 20;
const IN_ORDER = /\brespectively\b|分别/i;
/** After one of these, a figure is what the name before it is set against. */
const COMPARING = / (?:from|than|vs|versus|against|over|比|从|由) /;

/** The values of each run, or of each metric, by its name as `spaced` gives it. */
export type Owners = Map<string, Metric[]>;

/**
 * Figures of a sentence that are each said of the other's owner. One figure beside the wrong name proves nothing, since
 * "DIN beat DeepFM with 0.67" is right.
 */
export function swappedIn(text: string, figures: Figure[], owners: Owners): Figure[] {
  if (figures.length < 2 || figures.length > MAX_FIGURES) return [];
  const named = mentions(spaced(text), owners).map(({ name }) => name);
  if (named.length < 2) return [];
  const inOrder = IN_ORDER.test(text) && named.length === figures.length;
  const said = figures.flatMap((figure, index) => {
    const before = text.slice(figures[index - 1]?.end ?? 0, figure.start);
    const after = text.slice(figure.end, figures[index + 1]?.start);
    const values = owners.get((inOrder ? named[index] : ownerOf(before, after, owners)) ?? '');
    return values && !isValueOf(figure, values) ? { figure, values } : [];
  });
  return said
    .filter((one) => said.some((other) => isValueOf(one.figure, other.values) && isValueOf(other.figure, one.values)))
    .map(({ figure }) => figure);
}

/** "0.67 for DIN" and "0.67 (DIN)" name it afterwards. Otherwise it is the last one named. */
function ownerOf(before: string, after: string, owners: Owners): string | undefined {
  const joint = /^\s*(?:\(|(?:for|in|on|by|with) )/i.exec(after)?.[0];
  const [next] = joint ? mentions(spaced(after.slice(joint.length)), owners) : [];
  if (next?.start === 0) return next.name;
  const words = spaced(before);
  const last = mentions(words, owners).at(-1);
  return last && !COMPARING.test(words.slice(last.end)) ? last.name : undefined;
}

/** In the order of the text. A name inside a longer one, as DCN is in DCN-V2, is no mention. */
export function mentions(words: string, owners: Owners): { name: string; start: number; end: number }[] {
  const all = [...owners.keys()].flatMap((name) => {
    const start = words.lastIndexOf(name);
    return start < 0 ? [] : { name, start, end: start + name.length - 1 };
  });
  return all
    .filter((one) => !all.some((other) => other !== one && other.start <= one.start && other.end >= one.end))
    .sort((a, b) => a.start - b.start);
}
