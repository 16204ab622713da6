import { type RawBuilder, sql } from 'kysely';

// A tsvector holds at most 1 MB, and a query is evaluated recursively.
const MAX_STORED_TERMS = 10_000;
const MAX_QUERY_TERMS = 200;
const MAX_WORD_LENGTH = 20;

const CJK = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}`;
const RUN = new RegExp(String.raw`([[${CJK}]&&[\p{L}\p{N}\p{M}]]+)|[[\p{L}\p{N}\p{M}]--[${CJK}]]+`, 'gv');
const ENGLISH = /^[a-z]+$/;

export type Matching = 'all' | 'any';

/**
 * Words without case or accents; and, for scripts written without spaces, each pair of neighbouring characters. Single
 * characters are stored too, but asked for only where they stand alone.
 */
function searchTerms(text: string, use: 'store' | 'query'): string[] {
  const limit = use === 'store' ? MAX_STORED_TERMS : MAX_QUERY_TERMS;
  const folded = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();
  const terms = new Set<string>();
  for (const [run, unspaced] of folded.matchAll(RUN)) {
    if (terms.size >= limit) break;
    const characters = [...run];
    if (!unspaced) terms.add(characters.slice(0, MAX_WORD_LENGTH).join(''));
    for (const [index, character] of unspaced ? characters.entries() : []) {
      if (use === 'store' || characters.length === 1) terms.add(character);
      if (index > 0) terms.add(characters[index - 1] + character);
    }
  }
  return [...terms].slice(0, limit);
}

/** PostgreSQL stems English. All else goes round its parser, whose idea of a letter depends on the server's locale. */
function divided(terms: string[]): { english: string[]; literal: string[] } {
  return {
    english: terms.filter((term) => ENGLISH.test(term)),
    literal: terms.filter((term) => !ENGLISH.test(term)).map((term) => `'${term}'`),
  };
}

/** The value for a `tsvector` column. */
export function searchVector(text: string): RawBuilder<string> {
  const { english, literal } = divided(searchTerms(text, 'store'));
  return sql`(to_tsvector('english', ${english.join(' ')}::text) || ${literal.join(' ')}::text::tsvector)`;
}

function searchQuery(text: string, matching: Matching): RawBuilder<unknown> {
  const { english, literal } = divided(searchTerms(text, 'query'));
  const [inner, outer] = matching === 'all' ? [' & ', '&&'] : [' | ', '||'];
  return sql`(to_tsquery('english', ${english.join(inner)}::text) ${sql.raw(outer)} ${literal.join(inner)}::text::tsquery)`;
}

/** A condition. Words such as "the" do not count, and a text with no others matches nothing. */
export function matchesSearch(column: string, text: string, matching: Matching = 'all'): RawBuilder<boolean> {
  return sql`${sql.ref(column)} @@ ${searchQuery(text, matching)}`;
}

/** Higher for a row that has more of the text's terms. */
export function searchRank(column: string, text: string): RawBuilder<number> {
  return sql`ts_rank(${sql.ref(column)}, ${searchQuery(text, 'any')})`;
}
