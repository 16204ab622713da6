import { CHANNEL, type Folded, fold, rawOf, slice, spanOf } from '../../../../lib/text/fold.ts';
import { part, pattern } from '../../../../lib/text/pattern.ts';
import { idInToken } from '../../../../lib/text/slack-entities.ts';
import type { SharedList } from '../reading.ts';
import { TODO } from './vocabulary.ts';

const OWNER = part`team|channel|shared|group|${CHANNEL}`;
const NAMED_LIST = pattern`
  (?:\b(?:the|this|our) )?(?<![a-z#])${OWNER}(?:'s)? (?:(?:${TODO} |task )?list|${TODO}s|tasks|reminders)\b|
  (?<chinese>(?:这个|本)?(?:团队|频道|共享|小组|${CHANNEL})的?(?:待办(?:事项|列表|清单)?|任务(?:列表|清单)|清单|列表))`;

const PLACE = part`(?:this|the|our) (?:channel|team)\b|${CHANNEL}`;
/** A channel named as the place of its reminders, with the words that take its place. */
const PLACES: [where: RegExp, instead: string][] = [
  [
    pattern`(?<=^(?:what|which|list|show|stop|delete|remove|cancel)\b.{0,80}\b(?:reminders?|${TODO}s)\b.{0,20}) (?:in|for) ${PLACE}`,
    '',
  ],
  [pattern`(?<=^stop reminding )${PLACE}`, 'me '],
  [pattern`^(?:本|这个)频道(?=的?.{0,40}(?:提醒|待办)[?]?$)`, '我'],
];

function listNamedBy(folded: Folded, match: RegExpExecArray): SharedList {
  const token = match[0].indexOf(CHANNEL);
  return { channel: token < 0 ? 'here' : idInToken(rawOf(folded, match.index + token, match.index + token + 1)) };
}

/** Puts the plain name of a list in place of "the team list", so that every other rule reads both alike. */
export function findSharedList(folded: Folded): { list: SharedList; line: Folded } {
  const match = NAMED_LIST.exec(folded.text);
  if (!match) return findPlace(folded);
  const name = match.groups?.chinese ? '待办列表' : ' my to-do list ';
  const line = fold(rawOf(folded, 0, match.index) + name + rawOf(folded, spanOf(match).end));
  return { list: listNamedBy(folded, match), line };
}

function findPlace(folded: Folded): { list: SharedList; line: Folded } {
  for (const [where, instead] of PLACES) {
    const match = where.exec(folded.text);
    if (!match) continue;
    const line = fold(rawOf(folded, 0, match.index) + instead + rawOf(folded, spanOf(match).end));
    return { list: listNamedBy(folded, match), line };
  }
  return { list: null, line: folded };
}

const LEADING = pattern`^(?:(?:team|channel|here)(?= |$|[\u3400-\u9fff])|团队|频道|${CHANNEL})`;

/** The "team" of `/todo team list`. */
export function splitLeadingList(folded: Folded): { list: SharedList; line: Folded; isToken: boolean } | null {
  const match = LEADING.exec(folded.text);
  return (
    match && { list: listNamedBy(folded, match), line: slice(folded, match[0].length), isToken: match[0] === CHANNEL }
  );
}
