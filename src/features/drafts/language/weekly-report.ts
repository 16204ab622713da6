import type { Destination } from '../../../../servers/drafts/contract/draft.ts';
import { bare, destinationIn, whole } from './drafts.ts';

const WEEKLY = whole(
  [
    "(?:(?:write|draft|generate|create|make|give me)(?: me| up)? )?(?:(?:my|a|the) )?(?:(?:this|last) week[’']?s (?:weekly )?report|week(?:ly)?[ -]report)(?: draft)?(?: for me| now| for (?:this|last) week| from my (?:finished |completed )?(?:to-?dos|tasks)(?: and tasks)?)*",
    '(?:(?:根据|基于)[^，,]{0,16}(?:待办|任务|工作|事项)[，,]? ?)?(?:帮我|给我)?(?:生成|起草|写|整理|出)?(?:一下|一份|一篇|个|份)?(?:我的?)?(?:(?:本|这|上)周的?)?周报(?:草稿|吧)?',
  ].join('|'),
);
const PUBLISH_CLAUSE =
  /[,，]? ?(?:(?:and|then|and then) (?:publish|post|send)\b|(?:并且?|然后|确认后|再)?发布?[到至]|(?:并|然后|确认后)发布).*$/i;

/** Only a request with nothing else in it: with a day or a priority, it is a to-do. */
export function readWeeklyRequest(text: string): { lastWeek: boolean; destination: Destination | null } | null {
  const said = bare(text);
  const request = said.replace(PUBLISH_CLAUSE, '');
  if (!WEEKLY.test(request)) return null;
  const clause = said.slice(request.length);
  const destination = destinationIn(clause);
  const endsThere = destination ? /(?:>|yuque|语雀|folder|文件夹)$/i : /^$|(?:publish(?: it)?|发布)$/i;
  return endsThere.test(clause) ? { lastWeek: /last week|上周/i.test(request), destination } : null;
}
