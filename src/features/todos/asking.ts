// Reads whom a request asks. The text is as Slack sent it, so a mention is a token and a typed "<@U1>" is not.

/** Longer texts are never a short order, and are not searched. */
export const MAX_ORDER_LENGTH = 700;
const MAX_NAMES = 200;

const MENTION = String.raw`<@(?<person>[UW]\w+)(?:\|[^<>]{0,200})?>`;
const NAME = new RegExp(
  [
    MENTION,
    String.raw`<!subteam\^(?<group>\w+)(?:\|[^<>]{0,200})?>`,
    String.raw`(?:whoever(?:['’]s| is) |the )?on[- ]?call(?: person| engineer)? for (?<of>[\w-]{1,40})`,
    String.raw`(?<any>(?:whoever(?:['’]s| is) |the |@)?on[- ]?call\b(?: person| engineer| rota)?|值班的?(?:人员?|同学|同事)?)`,
    String.raw`(?:rota:|@)(?<rota>\w[\w.-]{0,39})`,
    String.raw`the (?<the>[\w-]{1,40}) rota\b`,
  ].join('|'),
  'iy',
);
const BETWEEN = /[ ,，、]{0,4}(?:(?:and|&amp;|\+|和|与|跟|及) {0,2})?/iy;

/** The people, user groups and rotas that a text begins with, as `peopleIn` takes them. */
export function leadingNames(text: string): { names: string[]; rest: string } {
  const names: string[] = [];
  let end = 0;
  for (let at = 0; names.length < MAX_NAMES; at = BETWEEN.lastIndex) {
    NAME.lastIndex = at;
    const found = NAME.exec(text)?.groups;
    if (!found) break;
    names.push(found.person ?? found.group ?? (found.any ? 'oncall:' : `rota:${found.of ?? found.rota ?? found.the}`));
    end = BETWEEN.lastIndex = NAME.lastIndex;
    BETWEEN.test(text);
  }
  return { names: [...new Set(names)], rest: text.slice(end).replace(/^[\s,，:：]+/, '') };
}

export function isPerson(name: string): boolean {
  return /^[UW]\w+$/.test(name);
}

export const COURTESY = /^(?:(?:hey|hi|please|pls|can you|could you|帮我)[, ]{0,3}){0,3}/i;
/** What comes before the names, and what has to follow them. */
const ASKINGS: [opening: RegExp, link: RegExp][] = [
  [/^(?:ask|tell|get|assign|i need) /i, /^to\s+/i],
  [/^assign(?: to)? /i, /^/],
  [/^(?:remind |提醒(?:一下)? ?)/i, /^/],
  [/^(?:请|让|叫|麻烦|安排) ?/, /^/],
  [
    /^/,
    /^(?:(?:(?:can|could|would|will) you(?: both| all| two| each)?(?: please| pls)?|please|pls|plz),?\s+|请你?们?(?!问|假)|麻烦你?们?)/i,
  ],
];

export interface Asking {
  to: string[];
  what: string;
  isReminder: boolean;
  /** The same request in words that the to-do rules read. */
  asReminder: string;
}

function asking(to: string[], what: string, isReminder: boolean): Asking {
  const opening = /^\p{Script=Han}/u.test(what) ? '提醒<@U0> ' : `remind <@U0> ${isReminder ? '' : 'to '}`;
  return { to, what, isReminder, asReminder: opening + what };
}

/** "Ask @a and @b to …", "@a please …", "…, assign to @a". */
export function readAsking(whole: string): Asking | null {
  const text = whole.trim().replace(COURTESY, '');
  for (const [opening, link] of ASKINGS) {
    const lead = opening.exec(text)?.[0];
    if (lead === undefined) continue;
    const { names, rest } = leadingNames(text.slice(lead.length));
    if (names.length > 0 && link.test(rest) && rest !== '')
      return asking(names, rest.replace(link, '').replace(/[?？]$/, ''), /^(?:remind|提醒)/i.test(lead));
  }
  const tail = text.length <= MAX_ORDER_LENGTH ? ASSIGN_AT_END.exec(text)?.groups : undefined;
  const to = tail && onlyNames(tail.to ?? '');
  return to && tail.what && !/remind me|提醒我/i.test(tail.what)
    ? asking(to, tail.what.replace(/^(?:add|添加) ?(?:a to-?do:? )?/i, ''), false)
    : null;
}

/** It needs a break before "assign": "remember to assign it to @ann" is a to-do of one's own. */
const ASSIGN_AT_END =
  /^(?<what>.*?[^\s,，;.-])(?:(?: ?[,，;.-] ?(?:and )?| and )assign(?: it| this)? to |[,，] ?(?:指派|分配|交|转)给 ?)(?<to>.+)$/i;

export function onlyNames(text: string): string[] | null {
  const { names, rest } = leadingNames(text.trim());
  return names.length > 0 && /^(?:please)?[.!。]?$/i.test(rest) ? names : null;
}
