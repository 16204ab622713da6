import { EMOJI, type Folded, fold, PERSON, spanOf, strip, tidy, without } from '../../../lib/text/fold.ts';
import { anyOf, HAN, part, pattern, regExp } from '../../../lib/text/pattern.ts';
import type { Calendar } from '../../../lib/time/calendar.ts';
import { saysTime } from '../../../lib/time/reading.ts';
import { findTiming } from '../../../lib/time/timing.ts';
import { findPriority } from '../language/draft/priority.ts';
import { stem } from '../language/duplicates.ts';
import { startsWithTaskVerb } from '../language/intent/task-words.ts';
import { QUESTION } from '../language/intent/vocabulary.ts';
import type { TodoChanges } from '../language/reading.ts';

// Talk about a known to-do has no fixed order, so it is read as a set: each word has to be part of the to-do's name, a
// time, a cue or filler.

export interface Remark {
  kind: 'done' | 'not done' | 'delete' | 'edit';
  changes: TodoChanges;
  /** A word says what to do, where "redis Friday" only gives a time. */
  isCued: boolean;
  /** How many words were not accounted for. */
  unread: number;
}

function words(english: string, chinese: string): RegExp {
  return regExp(part`(?<![a-z'])${anyOf(english)}(?![a-z'])|${anyOf(chinese)}`, 'g');
}

const CUES = {
  delete: words(
    `drop scrap scratch forget cancel kill ditch nix delete remove nvm nevermind never_mind cancelled canceled dropped
    obsolete not_needed no_longer_needed no_longer_need no_longer_relevant don't_need no_need not_doing not_happening`,
    '不用做 不用 不做 不需要 不要 取消 删掉 删除 算了',
  ),
  done: words(
    `done did finished completed sorted handled resolved wrapped_up took_care_of taken_care_of dealt_with knocked_out
    is_complete all_set`,
    '完成 做完 搞定 办完 弄完 弄好 做好 写完 解决',
  ),
  edit: words(
    `wait move moved moves moving push pushed pushing bump bumped slip slips slipped slipping postpone postponed delay delayed
    reschedule rescheduled defer punt shift change changed instead rather better actually meant mean make should_be
    isn't_due not_due not_until due deadline oops whoops sorry scratch_that correction let's lets can_we priority is`,
    '推迟 延后 延期 改 挪 推 提前 等 不对 应该是 还是 截止 再说',
  ),
};
/** These may mean that it is done, which is worth a question. */
const PERHAPS_DONE = /\b(?:shipped|merged|sent|fixed|submitted|closed|landed|(?:is|are) (?:in|out|live|ready))\b|好了/;
const NEGATION = /\b(?:not|never)\b|n't\b|[没未]/;
const REOPENS = /\bre-?open\b|\bstill open\b|\bundone\b/;
const FILLER = words(
  `the a my our this that that's it it's its one thing stuff task item i i've i'm we we've we're is are was has have been be
  now just already finally all ok okay oh ah ugh argh hmm um no nope yes yep yeah well so and with to till until on for about of do
  can could will got get back out up please pls thanks btw fyi anymore any_more after_all then need needs works yet`,
  '已经 已 了 啦 的 把 我们 我 到 成 为 吧 都 这个 那个 可以 先 还 有 哦 啊',
);
const TICK = /✅|✔\uFE0F?|☑\uFE0F?|:(?:white_check_mark|heavy_check_mark|ballot_box_with_check|done):/g;
const TERM = regExp(part`[a-z0-9]+(?:[/.'-][a-z0-9]+)*|${HAN}`, 'g');
/** A mention, a channel or a link, as folded, is a word too. */
const WORD = regExp(part`${TERM.source}|[${PERSON}-\ue002]`, 'g');
/** With no verb of moving, these say where somebody is: "Carol is out until Monday". */
const WHEREABOUTS = /^(?!.*\b(?:mov|push|bump|slip|shift|punt)).*\b(?:out|back|up)\b/;
const IS_HAN = pattern`^${HAN}`;
const IRREGULAR = new Map(
  'sent:send wrote:write written:write paid:pay bought:buy made:make met:meet ran:run built:build told:tell gave:give'
    .split(' ')
    .map((pair) => pair.split(':') as [string, string]),
);

function isFormOf(word: string, term: string): boolean {
  const [a, b] = [stem(IRREGULAR.get(word) ?? word.replace(/'s$/, '')), stem(term)];
  return a === b || (b.length > 3 && a.startsWith(b) && /^(?:al|ion|ation|ment)$/.test(a.slice(b.length)));
}

export function foldRemark(text: string): Folded {
  return fold(text.replace(TICK, ' done ').trim());
}

/** Lower-case pieces, of which a title that the line names holds at least one. */
export function searchTerms({ text }: Folded): string[] {
  const terms = text.replace(FILLER, ' ').match(TERM) ?? [];
  return [...new Set(terms.map((term) => stem(term.replace(/'s$/, ''))))];
}

export interface Naming {
  /** How many words of the title the line holds. The title's verb counts only beside another. */
  strength: number;
  /** The title's verb, in the past: "booked the dinner", 提交了. */
  isPast: boolean;
  rest: Folded;
}

export function findName(line: Folded, title: string): Naming {
  const named = fold(title).text;
  const terms = named.replace(FILLER, ' ').match(/[a-z0-9]+(?:[/.'-][a-z0-9]+)*/g) ?? [];
  const verb = startsWithTaskVerb(named) && terms.length > 1 ? terms[0] : undefined;
  const isInPair = (index: number): boolean =>
    [index - 1, index].some(
      (at) => at >= 0 && at + 2 <= line.text.length && named.includes(line.text.slice(at, at + 2)),
    );
  const found = [...line.text.matchAll(TERM)].filter(({ 0: word, index }) =>
    IS_HAN.test(word) ? isInPair(index) : terms.some((term) => isFormOf(word, term)),
  );
  const verbs = found.filter(([word]) => verb !== undefined && isFormOf(word, verb));
  return {
    strength: found.length > verbs.length ? found.length : 0,
    isPast:
      verbs.some(([word]) => word !== verb && (word.endsWith('ed') || IRREGULAR.has(word))) ||
      (IS_HAN.test(named) && [2, 1].some((length) => line.text.includes(`${named.slice(0, length)}了`))),
    rest: tidy(without(line, found.map(spanOf))),
  };
}

/** What the words beside a to-do's name say of it. */
export function readRemark(line: Folded, { rest, isPast }: Naming, calendar: Calendar): Remark | null {
  if (
    QUESTION.test(line.text) &&
    !/^(?:(?:can|could) we|did (?:it|that|the))\b[^?]*$|^(?:can|could) we /.test(line.text)
  )
    return null;
  const { priority, spans: prioritySpans } = findPriority(rest);
  // In "it is urgent now" the last word is no due time.
  const unranked = strip(without(rest, prioritySpans), /\bnow$/);
  const { timing, spans } = findTiming(unranked, calendar);
  const said = without(unranked, spans).text.replaceAll(EMOJI, ' ');
  const has = (kind: keyof typeof CUES): boolean => rest.text.search(CUES[kind]) >= 0;
  const remark = (kind: Remark['kind'], cue: RegExp, isCued: boolean, changes: TodoChanges = {}): Remark => {
    const unread = said.replace(cue, ' ').replace(FILLER, ' ').match(WORD)?.length ?? 0;
    return { kind, changes, isCued, unread };
  };

  const isTimed = saysTime(timing);
  const isBehind = timing.problem?.kind === 'past' || /\b(?:today|this morning|now)$|今天/.test(rest.text);
  if (!isTimed && has('delete')) return remark('delete', CUES.delete, true);
  if (REOPENS.test(said) || ((has('done') || isPast) && NEGATION.test(said)))
    return { kind: 'not done', changes: {}, isCued: true, unread: 0 };
  if (has('done') || isPast) return isTimed && !isBehind ? null : remark('done', CUES.done, true);
  if (PERHAPS_DONE.test(rest.text) && !isTimed && !NEGATION.test(said)) return remark('done', PERHAPS_DONE, false);
  if ((!isTimed && prioritySpans.length === 0) || timing.problem || WHEREABOUTS.test(said)) return null;
  return remark('edit', CUES.edit, has('edit'), { ...(isTimed && { timing }), ...(priority && { priority }) });
}
