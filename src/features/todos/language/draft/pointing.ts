// Words that stand for another message, which was forwarded or begins the thread.

import { fold, strip, tidy } from '../../../../lib/text/fold.ts';
import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';

export const THIS = part`(?:this|that|it)(?: message| thread| one)?`;
export const CHINESE_THIS = part`(?:它|[这那](?:[个条]消息|[个件]?事情?|[个条]))`;

const ONLY_THIS = pattern`^(?:
  (?:${anyOf('do look_at read check reply_to follow_up_on')} )?${THIS}|(?:from|of|out of) this(?: message)?|${CHINESE_THIS}
)$`;
const VERB_AND_THIS = pattern`^(?:(?!and )[a-z]+ ){1,4}${THIS}(?:$| ${anyOf('up out over off again with to for and')}\b)|
  ^.{0,6}${CHINESE_THIS}(?:一下)?$|^把?${CHINESE_THIS}.{2}一?下$|^把${CHINESE_THIS}[发转交给]|^.{1,2}一下$`;
const LATER = pattern`(?:^|[ ,]+)(?:later(?: on)?|again|some ?time)\b(?: about\b)?|稍后|晚点|回头|[等待过]一?会儿?`;

/** The title says nothing that the message itself would not: "this", "look at this". */
export function isOnlyThis(title: string): boolean {
  return ONLY_THIS.test(fold(title).text);
}

/** The title says what to do, but not with what: "sign this", 跟进一下. */
export function lacksObject(title: string): boolean {
  return VERB_AND_THIS.test(fold(title).text);
}

/** "This later": neither a thing nor a time. */
export function isOnlyLater(title: string): boolean {
  const said = fold(title);
  const { text } = tidy(strip(said, LATER));
  return text !== said.text && (text === '' || ONLY_THIS.test(text));
}
