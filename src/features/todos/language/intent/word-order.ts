import { type Folded, fold, rawOf } from '../../../../lib/text/fold.ts';
import { anyOf, pattern } from '../../../../lib/text/pattern.ts';
import { LIST } from './vocabulary.ts';

const TAKE_OFF = anyOf('remove delete erase drop cancel cross_off check_off tick_off scratch_off mark_off get_rid_of');
const LIST_FIRST = pattern`^(?:(?:from|on|in|off|to|for|open|go to|go into) )?${LIST}(?:[,:]| and)? (?:please |
  can you )?
  (?=(?<adds>add|put) |${TAKE_OFF} )`;

/** "From my list, remove milk" as "remove milk from my list", which is the order that the rules know. */
export function withListLast(line: Folded): Folded {
  const match = LIST_FIRST.exec(line.text);
  if (!match) return line;
  return fold(`${rawOf(line, match[0].length)} ${match.groups?.adds ? 'to' : 'from'} my list`);
}
