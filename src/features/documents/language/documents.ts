import type { Destination } from '../../../../servers/drafts/contract/draft.ts';
import { readTiming } from '../../../lib/time/time-alone.ts';
import { destinationIn, POLITE } from '../../drafts/language/drafts.ts';
import { pattern, readReportRequest } from '../../experiments/language/experiments.ts';
import { type CodeRange, takeCodeRange } from './code-range.ts';
import { type Picks, takePicks } from './document-picks.ts';

export type WrittenKind = 'research-report' | 'prd';

const MAX_SENTENCE_LENGTH = 1000;

const WRITE =
  '(?:(?:help me |i need you to )?(?:write|draft|generate|create|make|prepare|produce|give)(?: me| us| up)? )';
const ZH_WRITE = '(?:请|[帮幫给]我|帮忙){0,8}(?:生成|起草|撰写|编写|[写寫]|整理|做|出)成?(?:一下|一?[份篇个])? ?';
const PREFACE =
  '(?:(?:based on|using|from) [^,]{1,200}, (?:please )?|(?:基于|根据|针对|关于|[对就给为把])[^，,]{1,100}?[，, ]?)?';
const ABOUT = '(?:(?:of|for|on|about|from|based on)\\b ?)';
const PUBLISH =
  /[,，;；]? ?(?:(?:and |then |,){0,3}(?:(?:once|after|when) [\w' ]{1,30},? )?\b(?:publish|post|send)(?: it| that)? (?:to|in|on) ?|(?:并且?|然后|再|[我经等]{0,2}(?:确认|审核|审批|批准)之?后再?){0,2}发布?[到至] ?)(?:<#[^>]{1,100}>(?: ?(?:channel|频道))?|yuque|语雀上?|(?:the |a )?folder|文件夹)(?:,? (?:once|after|when) [\w' ]{1,30})?|[,，]? ?(?:(?:and|then|and then) publish(?: it)?|(?:并且?|然后|确认后再?)发布)(?=[.。!！]?$)/i;

/** What any request for a document may hold besides its subject. */
export interface Asked extends Picks {
  destination: Destination | null;
  rest: string;
}

export function readAsked(text: string): Asked {
  const said = text
    .trim()
    .replace(POLITE, '')
    .replace(/\bput it (?=[io]n yuque)/i, 'publish it ');
  const { rest, ...picks } = takePicks(said.replace(PUBLISH, ' '));
  const trimmed = rest.replace(/^[,，:： ]{1,5}/, '').replace(/(?:,? please)?[ ,，.。!！?？]{0,5}$/i, '');
  return { ...picks, destination: destinationIn(said), rest: trimmed.replace(POLITE, '') };
}

const LOOKS_BACK =
  /\b(?:today|tomorrow|yesterday|last night|this week|last week)['’]?s\b|(?<=\b(?:experiments?|runs?|results) )(?:from|of) (?:today|yesterday|last night)\b|(?:今天|今日|昨天|昨晚|本周|这周)(?:跑?的|(?=实验|训练))|\b(?:dai|week|month|year)ly(?= \w)|每[日天周月](?=\S)/gi;
/** A priority, a tag, or a second errand that no document workflow would carry out. */
const TODO_MARK =
  /\band (?:then )?(?:send|e-?mail|share|show|present) it\b|\b(?:(?:high|low|top) priority|urgent|asap|p[0-3])\b|(?:^|\s)[!#][a-z]|优先级|紧急|[发交]给/i;

/** "Write a PRD for search by Friday" is a to-do. Dates after the first sentence belong to the subject. */
export function readsAsTodo(rest: string, now: Date, zone: string): boolean {
  const [first = ''] = rest.slice(0, MAX_SENTENCE_LENGTH).split(/[\n。：]|[.:]\s/, 1);
  return TODO_MARK.test(first) || readTiming(first.replace(LOOKS_BACK, ' '), { now, zone }).due !== null;
}

const REVIEW_NOUN = '(?:review|retro(?:spective)?|post-?mortem|write-?up)';
const REVIEW = pattern(
  `^${PREFACE}${WRITE}(?:(?:an?|the|my|our) )?(?:short |quick |full )?(?:(?:today['’]?s )?(?:experiments?|training|run) )?${REVIEW_NOUN}\\b`,
  `^(?:I (?:need|want|would like) an? (?:experiment )?|(?:an? )?experiment )${REVIEW_NOUN}\\b`,
  `^(?:review|write up) (?=(?:today|last night)['’]?s (?:experiment|run|training)|(?:the )?run [\\w"“])`,
  `^${PREFACE}${ZH_WRITE}[^，,]{0,60}?(?:复盘|復盤)`,
  '^(?:复盘|復盤)一下|^(?:实验|實驗)(?:复盘|復盤)$',
);
const REVIEW_WORDS = new RegExp(
  `(?<![\\w./-])(?:${WRITE}|(?:${REVIEW_NOUN}|based|using|short|quick|full|need|draft|these|those|attached|files?|logs?|csv)(?![\\w/-]|\\.\\w))|${ZH_WRITE}|复盘|復盤|基于|根据|针对|关于|草稿|文档|这[个份些次]|附件|文件|日志|^[对就给为把]`,
  'gi',
);
const FOCUS =
  /[,，;.。]? ?(?:\b(?:and )?(?:focus(?:ing)? on|explain(?:ing)?|mention(?:ing)?|background:|context:)|重点|侧重|背景[:：是])[\s\S]*/i;
const RUN_LIKE = /^(?![A-Z]+-\d+$|(?:PRD?|MR|API|RFC|OKR|CV|UI|UX)s?$)(?:[A-Z]\w*[A-Z]\w*|[\w.]+[_-][\w.-]+)$/;
const OF_EXPERIMENTS = /\b(?:experiments?|training|runs?)\b|实验|實驗|训练/i;
const NAMES_RUNS =
  /\bexperiment (?:review|retro|post|write)|\b(?:run|experiment)s? [\w"“.-]+(?:,| and |$)|\bthe [\w.-]+ runs?$|实验复盘/i;

export interface ReviewRequest extends Asked {
  range: CodeRange;
  /** What the person wants the review to dwell on. */
  focus: string;
  /** The words about runs, as a request for a report would have them. */
  subject: string;
}

export function readReviewRequest(text: string): ReviewRequest {
  const asked = readAsked(text);
  const [focus = ''] = FOCUS.exec(asked.rest) ?? [];
  const { range, rest } = takeCodeRange(asked.rest.slice(0, asked.rest.length - focus.length), true);
  const subject = rest.replace(REVIEW_WORDS, ' ').replace(/\s[和与及]\s/g, ' ');
  return { ...asked, range, focus: focus.replace(/^[,，;.。]? ?(?:and )?/, ''), subject: subject.trim() };
}

/** `sure` is false where it could as well be the review of a book: only a recent report on `names` can tell. */
export function asksForReview({ rest, subject }: ReviewRequest): { sure: boolean; names: string[] } | null {
  if (!REVIEW.test(rest)) return null;
  const { names, baseline } = readReportRequest(subject);
  if (names.some((name) => /\p{sc=Han}/u.test(name) && !/["“]/.test(subject))) return null;
  // With no word for writing, "run" shows nothing: "review run sheet" is a to-do.
  const saysRun = /^review /i.test(rest) ? /["“]/.test(subject) : NAMES_RUNS.test(rest);
  const sure =
    names.length === 0
      ? OF_EXPERIMENTS.test(rest)
      : baseline !== undefined || saysRun || names.every((name) => RUN_LIKE.test(name));
  return { sure, names };
}

const CODE =
  '(?:code[ -]changes?|commits?|(?:git )?diff|changes(?= (?:in|on|of) .*\\b(?:repo|branch)| (?:between|since) (?:v\\d|main\\b|master\\b)))';
const CHANGES = pattern(
  `^(?:summari[sz]e |${WRITE}(?:an?|the) summary of )[^,]{0,30}?\\b${CODE}\\b`,
  `^${WRITE}?(?:an? |the )?code[ -]changes? summary\\b`,
  '^(?:总结|汇总|生成|写|整理).{0,80}?(?:代码(?:变更|改动|修改|变动|提交)|[个次条]提交)',
  '^代码(?:变更|改动)(?:总结|摘要)$',
);
const CHANGES_WORDS = new RegExp(
  `${WRITE}|(?<![\\w./-])(?:summari[sz]e|summary|code[ -]changes?|changes|commits?|git|diff|an?|the|my|our|recent|latest|of|in|on|for|from|over|repo(?:sitory)?)(?![\\w./-])|${ZH_WRITE}|总结|汇总|摘要|一下|代码|变更|改动|修改|变动|提交|最近|的|[,，]`,
  'gi',
);

/** `names` are the words left over: a repository, a branch or a commit, if they are anything. */
export function readChangesRequest(rest: string): { range: CodeRange; names: string[] } {
  const taken = takeCodeRange(rest);
  return { range: taken.range, names: taken.rest.replace(CHANGES_WORDS, ' ').match(/\S+/g) ?? [] };
}

/** The words that say nothing of which commits, or null if this is no such request. */
export function asksForChanges(rest: string): string[] | null {
  if (!CHANGES.test(rest)) return null;
  const { range, names } = readChangesRequest(rest);
  // "Summarise the code changes today" is a to-do, and "today's code changes" is not.
  const isDue = range.period === 'today' && /(?<!from|for|of|since) today$/i.test(rest);
  // One word may be a repository or a ref, but words in Chinese are a further errand.
  const isName = names.length <= 1 && !/\p{sc=Han}/u.test(names.join());
  return isName && !isDue ? names : null;
}

const NOUNS: Record<WrittenKind, { en: string; zh: string }> = {
  'research-report': { en: 'research (?:report|brief)', zh: '(?:调研|研究)报告' },
  prd: { en: '(?:PRD|product requirements? doc(?:ument)?)', zh: '(?:PRD|(?:产品)?需求文档)' },
};
const WRITTEN = Object.entries(NOUNS).map(([kind, { en, zh }]) => ({
  kind: kind as WrittenKind,
  en: new RegExp(
    `^(${PREFACE})${WRITE}(an? |the |my |our )?(?:short |brief |new )?${en}\\b[:,]? ?${ABOUT}?(.*)$`,
    'is',
  ),
  zh: new RegExp(
    `^(${PREFACE})${ZH_WRITE}(?:关于)?([^，,。]{0,60}?) ?的? ?${zh}[，,：:。 ]*(?:关于|主题[是：:])?(.*)$`,
    'is',
  ),
}));

/** `sure` is false for "write the PRD", which is a to-do unless it comes with something to write from. */
export function asksForWritten(rest: string): { kind: WrittenKind; topic: string; sure: boolean } | null {
  for (const { kind, en, zh } of WRITTEN) {
    const english = en.exec(rest);
    const [, preface = '', middle = '', tail = ''] = english ?? zh.exec(rest) ?? [];
    if (!english && !zh.test(rest)) continue;
    const before = preface.replace(/^(?:基于|根据|针对|关于|[对就给为])|[，, ]+$/g, '');
    const topic = (english ? [tail || before] : [before, middle, tail]).filter(Boolean).join('，').trim();
    // "Write the PRD review notes" and "write the PRD and send it to legal" ask for something else.
    const isSubject = !english || !tail || /(?:[:,]|\b(?:of|for|on|about|from)) ?$/i.test(rest.slice(0, -tail.length));
    return isSubject ? { kind, topic, sure: topic !== '' || /^an? $/i.test(middle) || /一[份篇个]/.test(rest) } : null;
  }
  return null;
}
