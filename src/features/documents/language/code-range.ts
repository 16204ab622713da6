import { pattern, unquoted } from '../../experiments/language/experiments.ts';

/** Which commits a request means. With nothing set, the recent ones. */
export interface CodeRange {
  repository?: string;
  base?: string;
  head?: string;
  /** `head` is a branch, to be compared with where it left the main one. */
  branch?: boolean;
  last?: number;
  /** `today`, `yesterday`, `this week`, `last week`, `N days`, a weekday or a date. With ` on`, up to now. */
  period?: string;
}

const MAX_LENGTH = 2000;
const REF = String.raw`(\w[\w/~^+-]{0,100}(?:\.[\w/~^+-]{1,100}){0,6})`;
const WEEKDAY = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const DAY = String.raw`\d{4}-\d\d-\d\d`;

const REPOSITORY = pattern(
  String.raw`\b(?:in|of|for|from|on) (?:the )?(?!the\b|my\b|our\b)${REF} repo(?:sitory)?\b`,
  String.raw`\b(?:(?:in|of|for|from|on) )?(?:the )?repo(?:sitory)?:? (?!since\b|from\b|between\b|this\b|today\b)${REF}`,
  `${REF} ?仓库[里中]?`,
  `仓库[:： ]*${REF}`,
);
const BETWEEN = pattern(
  String.raw`(?:\b(?:commits|diff|code) )?(?<![\w./-])${REF}\.{2,3}${REF}`,
  String.raw`\bbetween ${REF} and ${REF}`,
  `从? ?(?<![\\w./-])${REF} ?[到至] ?${REF} ?(?:之间)?`,
);
const FROM_TO = pattern(String.raw`\bfrom ${REF} to ${REF}`);
const BRANCH = pattern(
  String.raw`\b(?:(?:on|in|of) )?(?:the )?branch ${REF}`,
  String.raw`\b(?:on|in|of) the ${REF} branch\b`,
  `${REF} ?分支上?`,
  `分支 ?${REF}`,
);
const COMMIT = pattern(String.raw`(?:\bcommit |提交 ?)([\da-f]{6,64}|HEAD[~^\d]*)\b`);
const LAST = pattern(
  String.raw`\b(?:last|latest) (?:(\d{1,4}) commits|commit)\b`,
  String.raw`最[近新后]的? ?(?:(\d{1,4})|一) ?[个次条]提交`,
);
const PERIOD = pattern(
  String.raw`\b(?:since )?(today|yesterday|this week|last week)(?:['’]s)?`,
  String.raw`\b(?:last|past) (\d{1,3} days)\b`,
  String.raw`\bsince (?:last )?(${WEEKDAY}|${DAY})\b`,
  '(今天|今日|昨天|本周|这周|上周)(?:以来)?',
  String.raw`(?:最?近|过去) ?(\d{1,3} ?天)`,
  `自?从? ?(${DAY}) ?(?:以来|之后|起)`,
);
const SINCE = pattern(String.raw`\bsince (?:tag |commit )?${REF}`, `自?从? ?(?<![\\w./-])${REF} ?(?:以来|之后)`);
const PERIODS: Record<string, string> = {
  今天: 'today',
  今日: 'today',
  昨天: 'yesterday',
  本周: 'this week',
  这周: 'this week',
  上周: 'last week',
};

/** With `refsOnly`, days and "from A to B" are left in the text, where they may be about something else. */
export function takeCodeRange(text: string, refsOnly = false): { range: CodeRange; rest: string } {
  let rest = text.slice(0, MAX_LENGTH).replace(/`/g, '');
  let clause = '';
  const take = (wanted: RegExp): string[] | null => {
    const found = wanted.exec(rest);
    rest = rest.replace(wanted, ' ');
    clause = found?.[0] ?? '';
    return found?.slice(1).filter(Boolean).map(unquoted) ?? null;
  };
  const range: CodeRange = { repository: take(REPOSITORY)?.[0] };
  const ends = refsOnly && !rest.includes('..') ? null : (take(BETWEEN) ?? take(FROM_TO));
  const [branch] = take(BRANCH) ?? [];
  if (ends) [range.base, range.head] = ends;
  else if (branch) Object.assign(range, { head: branch, branch: true });
  if (!refsOnly) {
    const last = take(LAST);
    if (last) range.last = Math.max(1, Number(last[0] ?? 1));
    const period = take(PERIOD)?.[0]?.toLowerCase();
    if (period) range.period = (PERIODS[period] ?? period.replace(/ ?天/, ' days')) + (isOpen(clause) ? ' on' : '');
    range.base ??= take(SINCE)?.[0];
  }
  const [commit] = take(COMMIT) ?? [];
  return { range: commit ? { ...range, head: commit, last: 1 } : range, rest };
}

/** "Since yesterday" takes in today, which "yesterday" does not. */
function isOpen(clause: string): boolean {
  return /since (?:yesterday|last week)|(?:昨天|上周)以来/i.test(clause);
}
