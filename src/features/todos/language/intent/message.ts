import { CLOSING_COURTESY, OPENING_COURTESY } from '../../../../lib/text/courtesy.ts';
import { type Folded, fold, rawOf, strip } from '../../../../lib/text/fold.ts';
import { anyOf, pattern } from '../../../../lib/text/pattern.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import type { Meaning } from '../reading.ts';
import { done, pause, remove, resume, skip, snooze } from './actions.ts';
import { explicitAdds } from './add.ts';
import { bareTask } from './bare-task.ts';
import { edit, editInPassing } from './edit.ts';
import { dropsException } from './exceptions.ts';
import { digest, keyword, smallTalkIn } from './keywords.ts';
import { listCommand, listQuestion } from './list.ts';
import { firstMeaning, type IntentRule } from './request.ts';
import { findSharedList } from './shared-list.ts';
import { LIST } from './vocabulary.ts';

/** From the most exact wording to the loosest. The first rule that knows the message decides. */
const RULES: IntentRule[] = [
  keyword,
  digest,
  snooze,
  editInPassing,
  ...explicitAdds,
  listCommand,
  done,
  remove,
  edit,
  skip,
  pause,
  resume,
  listQuestion,
  bareTask,
];

function withoutCourtesy(line: Folded): { line: Folded; asksBot: boolean } {
  const asksBot = /\b(?:you|u|help me)\b|[能帮替]|可以/.test(OPENING_COURTESY.exec(line.text)?.[0] ?? '');
  // The question mark of "Can you …?" goes with the "can you".
  return { line: strip(line, OPENING_COURTESY, CLOSING_COURTESY, asksBot ? /[ .!?吗]{1,9}$/ : /[ .!]{1,9}$/), asksBot };
}

export function meaningOfMessage(first: Folded, more: string, calendar: Calendar, followUp: boolean): Meaning {
  const smallTalk = more ? null : smallTalkIn(first.text);
  if (smallTalk) return { intent: 'unknown', smallTalk };
  const { line: plain, asksBot } = withoutCourtesy(first);
  const { line: named, list } = findSharedList(plain);
  const line = withListLast(named);
  const meaning = firstMeaning(RULES, { line, more, calendar, list, followUp, asksBot, isCommand: false });
  if (meaning && !dropsException(line.text, meaning)) return meaning;
  return { intent: 'unknown', smallTalk: /^(?:thanks|thank you|谢谢)/.test(first.text) ? 'thanks' : null };
}

const TAKE_OFF = anyOf('remove delete erase drop cancel cross_off check_off tick_off scratch_off mark_off get_rid_of');
const LIST_FIRST = pattern`^(?:(?:from|on|in|off|to|for|open|go to|go into) )?${LIST}(?:[,:]| and)? (?:please |
  can you )?
  (?=(?<adds>add|put) |${TAKE_OFF} )`;

/** "From my list, remove milk" as "remove milk from my list", which is the order that the rules know. */
function withListLast(line: Folded): Folded {
  const match = LIST_FIRST.exec(line.text);
  if (!match) return line;
  return fold(`${rawOf(line, match[0].length)} ${match.groups?.adds ? 'to' : 'from'} my list`);
}
