import { part, pattern } from '../../../../lib/text/pattern.ts';
import { DURATION as ENGLISH_DURATION } from '../../../../lib/time/en/offsets.ts';
import { DURATION as CHINESE_DURATION } from '../../../../lib/time/zh/offsets.ts';
import { withDescription } from '../draft/draft.ts';
import type { Meaning, TodoDraft } from '../reading.ts';

// "Remind me 30 minutes before" says how much notice is wanted, and nothing about when the to-do is due.

const AHEAD = part`before(?:hand| (?:it|that|then))?|early|earlier|ahead(?: of time)?|in advance|prior`;

export const NOTICE_AFTER = pattern`
  ^(?:about |around )?(?:${ENGLISH_DURATION}|the (?:day|night|evening|week)) ${AHEAD}(?=$|
  [,;.]| (?:at|about|that|and)\b|
  (?<!prior) to\b)`;
/** 5日前 is "by the 5th". */
export const NOTICE_BEFORE = pattern`提[前早]${CHINESE_DURATION}$|${CHINESE_DURATION}(?<![日年])之?前$`;

/** A draft has no field for it, so the description keeps the words. */
export function withNotice(meaning: Meaning, words: string): Meaning {
  if (meaning.intent !== 'todo.add') return meaning;
  const noted = (draft: TodoDraft): TodoDraft => ({ ...withDescription(draft, words), remindAtDue: false });
  const unread = meaning.unread?.map((read) => () => noted(read()));
  return { ...meaning, drafts: meaning.drafts.map(noted), ...(unread && { unread }) };
}
