import { fold } from '../../../../lib/text/fold.ts';
import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';
import type { Meaning } from '../reading.ts';
import { CHINESE_LIST, LIST } from './vocabulary.ts';

// No selection can say "all but" or "not", and a request that loses such a word does the opposite of what was asked.

const EXCEPTION = part`
  \b${anyOf('except excepting excluding exclude but besides unless without minus other_than apart_from aside_from save_for')}\b|
  (?:,|\band) (?:keep|leave)\b|\b(?:keeping|leaving)\b|除了|除外|除去|除非|[以之]外|保留|留下|
  (?<![删移清去解消扫])除(?![夕草尘])`;
const NEGATION = part`\b(?:not|never|non|dont|cannot)\b|n't\b|[不没未]|(?<![分区识类级特告性个])别`;
const LIMITS = pattern`${EXCEPTION}|${NEGATION}`;

/** Negations that a rule reads for what they are. */
const UNDERSTOOD: Partial<Record<Meaning['intent'], RegExp>> = {
  'todo.delete': pattern`
    ^(?:i )?(?:don't|dont|do not) (?:need|want|have|remind|repeat)\b(?! you| to (?:delete|remove|lose))|
    \b(?:doesn't|does not|don't|do not) (?:need|have) to be\b|,? (?:as |since )?i (?:don't|do not) need (?:it|them)\b|
    ^never mind|^(?:不用|不要|别)再?提醒|(?:不再|不要|不用|别)再?重复|不[要用][了掉]?$|未完成`,
  'todo.edit': pattern`\b(?:not|non)[ -](?:very |that |so )?(?:urgent|important)$|不太?(?:着急|紧急|急|重要)$|^不对|
    (?:don't|do not) repeat|不再?重复|后就?(?:不用|不要|别|不)再?提醒|不设|没有截止|未完成|没做完`,
  'todo.snooze': /^not now$/,
  'todo.skip': /不做了$/,
};

/** A question often holds a "not" that narrows nothing: "I can't recall what is on my list". */
const LIMITS_LIST = pattern`
  \b(?:except|excluding|other than|apart from|aside from|(?:all|everything) but)\b|除了|除外|[以之]外|
  (?:\bnot|n't) (?:due|overdue|tagged|urgent|important|high|low|#)|不是|不(?:紧急|重要)`;

const SEVERAL = part`(?:all|every|everything|anything|tasks|reminders|#?\d+)\b`;
const NAMES_SEVERAL = pattern`^(?:${SEVERAL}|list\b)|\b${LIST}|${CHINESE_LIST}|所有|全部|其[他它余]|都`;
const IS_QUALIFIED = pattern`${NEGATION}(?: yet| been| be|有|能)?$|(?:,|\band) not\b|,(?:不|别|但)|${EXCEPTION}`;
const FORBIDS = /^(?:don't|dont|do not|never|不要|不用|别)/;
const BULK_CHANGE = pattern`^${anyOf('move push postpone reschedule mark delete remove clear cancel complete finish close')} ${SEVERAL}`;

/** The words that stay whole, as a name to look for or as new text. */
function keptWords(text: string, meaning: Meaning): string[] {
  const name = 'selection' in meaning && meaning.selection.kind === 'words' ? fold(meaning.selection.words).text : '';
  const isName = !NAMES_SEVERAL.test(name) && !IS_QUALIFIED.test(name) && !FORBIDS.test(text);
  const { title = '', description = '' } = meaning.intent === 'todo.edit' ? meaning.changes : {};
  return [isName ? name : '', fold(title).text, fold(description).text];
}

/** Whether the text holds an exception or a negation that its meaning has no place for. */
export function dropsException(text: string, meaning: Meaning): boolean {
  if (meaning.intent === 'todo.list') return LIMITS_LIST.test(text);
  if (meaning.intent === 'todo.add') return BULK_CHANGE.test(text) && LIMITS.test(text);
  if (!('selection' in meaning)) return false;
  const unread = keptWords(text, meaning).reduce((rest, words) => rest.replace(words, ''), text);
  return LIMITS.test(unread.replace(UNDERSTOOD[meaning.intent] ?? '', ''));
}
