import { anyOf, part } from '../../../../lib/text/pattern.ts';

// Slack makes a channel's token of every #word that is a channel's name, whether a tag or the channel was meant.

const NAMED_CHANNEL = /<#[CG]\w{1,30}\|((?=\d{0,8}\p{L})[\p{L}\p{N}_-]{1,50})>/gu;
/** How much is looked at on either side of a token. */
const REACH = 30;

const LEADS_TO_CHANNEL = new RegExp(
  part`(?:\b${anyOf(`
    in into to on onto at from for of off about via by with within under over across through like than up out
    the a an our my this that channel and or
    remind reminding tell ask ping notify inform warn message post update answer invite thank brief
    join leave read check watch monitor follow review search skim scan summarise summarize
    create open archive unarchive rename mute unmute close moderate
  `)}|[在到给去往向从于至把和与跟看问读]|提醒(?:一下)?|通知|告诉|加入|退出|总结|归档|创建|关注|回复|频道)[ *_]*$`,
  'i',
);
const FOLLOWS_CHANNEL = new RegExp(
  part`^[ *_]*(?:['’]s\b|${anyOf(`
    channel thread members list todo todos to-do to-dos task tasks reminders about that the a an is are has was
  `)}\b|[的里中]|频道|群|待办|任务|清单|列表)`,
  'i',
);
const TAGGING = /(?:\b(?:un)?tag(?:s|ged)?(?: it| this| #?\d+)?(?: with| as)?:?|标签[是为:：]?) ?$/i;
/** "My #team to-dos" are one's own, though a channel has a list too. */
const MY = /(?:(?<!\bto )\bmy (?:[a-z]+ ){0,2}|我的 ?)$/i;
const ITEMS = /^ ?(?:(?:to[ -]?dos?|tasks?|reminders?|list|items)\b|的?(?:待办|任务|提醒|清单))/i;
const JOINS = /^(?:[ ,，、]|and|or|和)*$/i;

/** The text with `#name` for each channel's token that is no part of a sentence, and does not open it to name a list. */
export function withChannelTags(text: string): string {
  let previous = { end: -Infinity, isTag: false };
  return text.replace(NAMED_CHANNEL, (token, name: string, start: number) => {
    const end = start + token.length;
    const before = text.slice(Math.max(0, start - REACH), start);
    const after = text.slice(end, end + REACH);
    // In "post in #a and #b" the second is what the first is.
    const gap = start - previous.end < REACH ? text.slice(previous.end, start) : '';
    const isTag =
      gap.trim() && JOINS.test(gap)
        ? previous.isTag
        : TAGGING.test(before) ||
          (MY.test(before) && ITEMS.test(after)) ||
          !(opens(before, start) || LEADS_TO_CHANNEL.test(before) || FOLLOWS_CHANNEL.test(after));
    previous = { end, isTag };
    return isTag ? `#${name}${/^[\p{L}\p{N}]/u.test(after) ? ' ' : ''}` : token;
  });
}

function opens(before: string, start: number): boolean {
  return start <= REACH && before.trim() === '';
}
