import { type Folded, strip } from '../../../../lib/text/fold.ts';
import { anyOf, pattern } from '../../../../lib/text/pattern.ts';
import type { Framing } from '../draft/draft.ts';
import { hasUnreadTime, readingsOf } from '../draft/leftovers.ts';
import { draftsOf } from '../draft/lines.ts';
import { isOnlyThis } from '../draft/pointing.ts';
import type { Meaning, Recipient, TodoDraft } from '../reading.ts';
import type { Request } from './request.ts';
import { CHINESE_ITEM, TODO } from './vocabulary.ts';

const ALSO_ARCHIVE = pattern`
  [,;]? (?:and|then)(?: also| then)? archive (?:[a-z']+ ){0,4}(?:tasks|${TODO}s|items|ones)$|
  [,;]?${anyOf('并且 并 顺手 顺便 同时 然后 再')}{1,2}
    (?:[把将].{0,10}${CHINESE_ITEM}都?归档|归档.{0,10}${CHINESE_ITEM})(?:一下|掉)?[.!]?$`;

/** The meaning of a request for a new to-do, once the words that ask for it have been taken off. */
export function addOf(
  body: Folded,
  request: Request,
  framing: Framing = {},
  recipient: Recipient = { kind: 'self' },
): Meaning {
  const task = strip(body, ALSO_ARCHIVE);
  const { drafts: read, unread } = draftsOf(task, request.more, request.calendar, framing);
  const readings = read[0] && request.more === '' ? readingsOf(task, read[0], request.calendar, framing) : [read];
  const [drafts = read] = readings;
  const isOpen = readings.length > 1 || (request.more === '' && drafts.some((draft) => hasUnreadTime(draft, framing)));
  const aboutThis = drafts.length === 1 && !unread && isOnlyThis(drafts[0]?.title ?? '');
  return {
    intent: 'todo.add',
    drafts: aboutThis ? drafts.map((draft): TodoDraft => ({ ...draft, title: '' })) : drafts,
    ...(unread && { unread }),
    ...(isOpen && { readings }),
    recipient,
    list: request.list,
    aboutThis,
    alsoArchive: task.text !== body.text,
  };
}
