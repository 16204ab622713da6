import type { Metric } from '../../../../servers/drafts/contract/draft.ts';
import { metricKey, natureOf } from '../../../../servers/experiments/contract/metrics.ts';
import { markBound } from './bounds.ts';
import type { Figure } from './figures.ts';
import type { Names } from './names.ts';
import { VOCABULARY, type Way, type WordRole } from './vocabulary.ts';
import { isMonth, type Word, wordsIn } from './words.ts';

/**
 * A `word` is one that the check does not understand, a `name` is such a word that could be some other run or metric,
 * and an `aside` is one that only says where or when.
 */
export type Role = WordRole | 'figure' | 'run' | 'metric' | 'word' | 'name' | 'aside';

/** One or more words, with what they stand for. */
export interface Term {
  role: Role;
  key: string;
  /** Counted from 1. */
  line: number;
  figure?: Figure;
  run?: string;
  metrics?: Metric[];
  way?: Way;
  /** It is spelt like Python or iOS, inside a sentence. */
  isProper?: boolean;
  /** Its key has lost an s. */
  isPlural?: boolean;
}

const MAX_PHRASE_WORDS = 16;
const YEAR = /^(?:199|20[0-3])\d$/;
const SPLITS: Record<string, string> = { train: 'train', val: 'val', test: 'test', 训: 'train', 验: 'val', 测: 'test' };

/** Reads a sentence's words as the runs, metrics and figures that they name, and as the words between those. */
export class TermReader {
  readonly #names: Names;
  /** Each phrase that is known or begins a known one. */
  readonly #beginnings = new Set<string>();

  constructor(names: Names) {
    this.#names = names;
    for (const phrase of [...VOCABULARY.keys(), ...names.byMetric.keys(), ...names.byRun.keys()]) {
      const words = phrase.split(' ').slice(0, MAX_PHRASE_WORDS);
      for (const at of words.keys()) this.#beginnings.add(words.slice(0, at + 1).join(' '));
    }
  }

  read(words: (Word & { line: number })[]): Term[] {
    const terms: Term[] = [];
    for (let at = 0; at < words.length; ) {
      const word = words[at];
      if (!word) break;
      const { written, key, line, figure } = word;
      const known = this.#longestAt(words, at);
      at += known?.length ?? 1;
      const isPlural = /s$/i.test(words[at - 1]?.written ?? '') && !(known?.phrase ?? key).endsWith('s');
      if (known) terms.push(...known.meanings.map((meaning) => ({ ...meaning, key: known.phrase, line, isPlural })));
      else if (!figure) terms.push({ ...unknown(written, at === 1), key, line, isPlural });
      else {
        terms.push({ role: 'figure', key, line, figure });
        // In "747 seconds per epoch", the unit also begins the metric's name.
        const unit = figure.unit === 'time' ? [...wordsIn(written.replace(/^[^\p{L}]+/u, ''))] : [];
        const rate = unit.length > 0 && this.#longestAt([...unit, ...words.slice(at, at + MAX_PHRASE_WORDS)], 0);
        if (!rate || rate.length <= unit.length) continue;
        terms.push(...rate.meanings.map((meaning) => ({ ...meaning, key: rate.phrase, line })));
        at += rate.length - unit.length;
      }
    }
    for (const at of terms.keys()) markBound(terms, at);
    return inContext(terms);
  }

  #longestAt(
    words: Word[],
    at: number,
  ): { phrase: string; length: number; meanings: Omit<Term, 'key' | 'line'>[] } | null {
    let found = null;
    let phrase = words[at]?.key ?? '';
    for (let length = 1; this.#beginnings.has(phrase); phrase += ` ${words[at + length++]?.key}`) {
      const [run, metrics] = [this.#names.byRun.get(phrase), this.#names.byMetric.get(phrase)];
      if (run) found = { phrase, length, meanings: [{ role: 'run' as const, run }] };
      else if (metrics) found = { phrase, length, meanings: [{ role: 'metric' as const, metrics }] };
      else if (VOCABULARY.has(phrase)) found = { phrase, length, meanings: VOCABULARY.get(phrase) ?? [] };
    }
    return found;
  }
}

export function is(term: Term | undefined, ...roles: Role[]): boolean {
  return term !== undefined && roles.includes(term.role);
}

/** The place of the next term in that direction which has none of these roles. */
export function skip(terms: Term[], from: number, step: 1 | -1, ...roles: Role[]): number {
  let at = from + step;
  while (is(terms[at], ...roles)) at += step;
  return at;
}

function unknown(written: string, isFirst: boolean): Pick<Term, 'role' | 'isProper'> {
  if (/^[a-z]{4,}ly$/i.test(written)) return { role: 'filler' };
  const hasCapital = /\p{Lu}/u.test(written.slice(isFirst ? 1 : 0));
  const isProper =
    hasCapital && !isMonth(written) && /\p{Ll}/u.test(written) && natureOf(metricKey(written)).kind === 'other';
  return { role: hasCapital || /\d/.test(written) ? 'name' : 'word', isProper };
}

/** Settles what depends on a term's neighbours. */
function inContext(terms: Term[]): Term[] {
  let inPhrase = false;
  let hasRun = false;
  for (const [at, term] of terms.entries()) {
    const [before, next] = [terms[skip(terms, at, -1, 'filler')], terms[at + 1]];
    if (is(term, 'figure') && isPartOfNameOrDate(terms, at)) Object.assign(term, { role: 'aside', figure: undefined });
    else if (is(term, 'word') && (is(before, 'against') || next?.key === "'s")) term.role = 'name';
    else if (inPhrase && (is(term, 'word') || (is(term, 'name') && hasRun))) term.role = 'aside';
    else if (is(term, 'metric')) term.metrics = ofSplit(term.metrics ?? [], terms.slice(Math.max(0, at - 2), at));
    // 达到了 gives a value, as 提升了 gives a change.
    else if (term.key === '了' && is(before, 'verb', 'to')) term.role = 'filler';
    // "The baseline DeepFM".
    else if (is(term, 'baseline') && is(next, 'run')) term.role = 'filler';
    // 与 DeepFM 相比.
    else if (is(term, 'and') && is(next, 'run', 'baseline') && terms[at + 2]?.key === '相 比') {
      term.role = 'against';
      Object.assign(terms[at + 2] ?? {}, { role: 'filler' });
    }
    // After a metric's name, an arrow says which way is better.
    else if (/^[↑↓]$/.test(term.key) && is(before, 'metric') && !is(next, 'figure')) term.role = 'filler';
    hasRun ||= is(term, 'run');
    inPhrase = is(term, 'preposition') || (inPhrase && is(term, 'filler', 'aside'));
  }
  return terms;
}

/** "In 2026" and "on Python 3.11", but not "2000 users". */
function isPartOfNameOrDate(terms: Term[], at: number): boolean {
  const [before, next] = [terms[at - 1], terms[skip(terms, at, 1, 'way')]];
  const written = terms[at]?.key ?? '';
  const counts = is(next, 'word', 'name', 'metric') || /^[个项条张台块次名位]$/.test(next?.key ?? '');
  if (YEAR.test(written)) {
    const isMeasured = terms.slice(0, at).some((term) => is(term, 'way', 'metric'));
    if (is(before, 'of')) return /^(?:end|start|half|quarter|middle|rest|as|[qh]\d)$/.test(terms[at - 2]?.key ?? '');
    return /^(?:in|since|until|the|early|late|mid|[qh]\d)$/.test(before?.key ?? '')
      ? before?.key === 'the' || !is(next, 'metric')
      : !counts && !isMeasured && !is(before, 'verb', 'colon', 'word', 'name');
  }
  return before?.isProper === true && !counts && /^[1-9]\d?(?:\.\d\d?)?$/.test(written);
}

/** "Validation loss" is not train_loss. */
function ofSplit(metrics: Metric[], before: Term[]): Metric[] {
  const word = before.findLast(({ key }) => key !== '集')?.key.split(' ')[0] ?? '';
  if (!Object.hasOwn(SPLITS, word)) return metrics;
  const splitOf = ({ name }: Metric) => [...wordsIn(name)].find(({ key }) => Object.hasOwn(SPLITS, key));
  const own = metrics.filter((metric) => SPLITS[splitOf(metric)?.key ?? ''] === SPLITS[word]);
  return own.length > 0 ? own : metrics.filter((metric) => !splitOf(metric));
}
