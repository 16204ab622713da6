const FILLER = new Set('a an the to for of on in at with my our some about and up please'.split(' '));
const CHINESE_FILLER = /一下|一个|一份|记得|[的了个请去要把给]/g;
const TOKEN = /<[^<>]{1,2000}>|\p{Script=Han}|[^\P{L}\p{Script=Han}]+|\p{N}+(?:[.:]\p{N}+)*/gu;
const MAX_KEYWORDS = 3;

/** The part that a word shares with its plural and its tenses. It is always the start of the word. */
export function stem(word: string): string {
  if (!/^[a-z]{4,}$/.test(word)) return word;
  const bare = word.replace(/(?<=.{3})(?:ing|ied|ies|ed|es|(?<!s)s)$/, '');
  return bare.replace(/(?<=.{3})[ey]$/, '').replace(/(?<=.{2})([^aeiou])\1$/, '$1');
}

/** The words that tell one to-do from another: stems, numbers, mentions, links and Chinese characters. */
function termsOf(title: string): string[] {
  const lower = title.toLowerCase();
  const tokens =
    lower
      .replace(CHINESE_FILLER, ' ')
      .replace(/['’]s\b/g, '')
      .match(TOKEN) ?? [];
  // A single letter after a word is a label, as in "plan A".
  const terms = tokens.filter((token, index) => !FILLER.has(token) || (token === 'a' && index === tokens.length - 1));
  return terms.length > 0 ? terms.map((term) => stem(term.replace(/\|.*/s, ''))) : [lower.trim()];
}

/** One letter missing, added, changed or swapped, in a word so long that this is a slip and not another word. */
function isSlip(a: string, b: string): boolean {
  if (!/^[a-z]{5,}$/.test(a) || !/^[a-z]{5,}$/.test(b) || Math.max(a.length, b.length) < 6) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same += 1;
  const [restA, restB] = [a.slice(same), b.slice(same)];
  const isSwap = restA[0] === restB[1] && restA[1] === restB[0] && restA.slice(2) === restB.slice(2);
  return same > 0 && (isSwap || restA.slice(1) === restB || restA === restB.slice(1));
}

/** Numbers and mentions must come in the same order: "move 3 to 5" is not "move 5 to 3". */
function orderedTerms(terms: string[]): string {
  return terms.filter((term) => /^[\p{N}<一二三四五六七八九十]/u.test(term)).join(' ');
}

/** A title's terms, and what it has in common with each of its near-duplicates. */
function outlineOf(title: string): { terms: Set<string>; shape: string } {
  const all = termsOf(title);
  const terms = new Set(all);
  return { terms, shape: `${terms.size} ${orderedTerms(all)}` };
}

/** For sets of one size. */
function areAlike(a: Set<string>, b: Set<string>): boolean {
  let onlyA: string | undefined;
  for (const term of a) {
    if (b.has(term)) continue;
    if (onlyA !== undefined) return false;
    onlyA = term;
  }
  // A slip needs one other term in common, which is what `titleKeywords` relies on.
  return onlyA === undefined || (a.size > 1 && isSlip(onlyA, [...b].find((term) => !a.has(term)) ?? ''));
}

/** Reads the known titles once, and gives a search for those that are near-duplicates of another. */
export function nearDuplicatesAmong<Known extends { title: string }>(known: Known[]): (title: string) => Known[] {
  const outlines = known.map((item) => ({ item, ...outlineOf(item.title) }));
  const byShape = Map.groupBy(outlines, ({ shape }) => shape);
  return (title) => {
    const { terms, shape } = outlineOf(title);
    return (byShape.get(shape) ?? []).filter((other) => areAlike(terms, other.terms)).map(({ item }) => item);
  };
}

/** Whether two titles are one to-do said twice: the same terms, in any order, with at most one slip of the keys. */
export function isNearDuplicate(a: string, b: string): boolean {
  return nearDuplicatesAmong([{ title: b }])(a).length > 0;
}

/** Up to three lower-case substrings. The lower-cased title of every near-duplicate contains at least one. */
export function titleKeywords(title: string): string[] {
  return [...new Set(termsOf(title))].sort((a, b) => b.length - a.length).slice(0, MAX_KEYWORDS);
}
