import {
  CHANNEL,
  type Folded,
  fold,
  PERSON,
  rawOf,
  slice,
  spanOf,
  strip,
  tidy,
  without,
} from '../../../../lib/text/fold.ts';
import { anyOf, HAN, part, pattern } from '../../../../lib/text/pattern.ts';
import { idInToken } from '../../../../lib/text/slack-entities.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { saysTime } from '../../../../lib/time/reading.ts';
import { findTiming } from '../../../../lib/time/timing.ts';
import { draftOfLine, type Framing } from '../draft/draft.ts';
import { CHINESE_NOTICE, ENGLISH_NOTICE, minutesOfNotice } from '../draft/notice.ts';
import type { Meaning, Recipient, TodoDraft } from '../reading.ts';
import { addOf } from './new-todo.ts';
import type { IntentRule } from './request.ts';
import { I_WANT, LIST, QUESTION } from './vocabulary.ts';

const I_MUST = part`i (?:need|have) to\b`;
const LINK = pattern`
  ^(?:for me )?(?:${anyOf('to that about of for saying called re')}\b(?!-)(?: ${I_MUST})?|${I_MUST})|
  ^(?:关于|一下|记得|要(?![求点]))`;
const REMINDER: Framing = { isReminder: true, link: LINK };

const WHOM = part`
  me\b|myself\b|我(?![们的])|自己|
  (?<token>${PERSON}|${CHANNEL})|
  (?<typed>[@#](?:[a-z0-9._-]{1,80}|${HAN}{2,3}))|
  (?<here>(?:us|everyone|everybody|here|(?:the|this) (?:team|channel))\b|大家|我们|所有人|本频道)`;
const REMIND = pattern`(?:\bremind |^remind(?:ing|ed) |提醒(?:一下)? ?)${WHOM}[,:]?`;

function recipientOf(match: RegExpExecArray, line: Folded): Recipient {
  const { token, typed, here } = match.groups ?? {};
  const whom = token ?? typed;
  if (!whom) return here ? { kind: 'channel', id: 'here' } : { kind: 'self' };
  const start = match.index + match[0].indexOf(whom);
  const raw = rawOf(line, start, start + whom.length);
  if (typed) return { kind: 'unresolved', name: raw };
  return { kind: token === PERSON ? 'person' : 'channel', id: idInToken(raw) };
}

const RUN_UP = part`and|so|please|pls|(?:can|could|will|would) you|(?:remember|don't forget|need you) to`;
const BEFORE_REMIND = pattern`(?:^(?:set|make|create) an? [a-z]+ to|(?:^|,? )${RUN_UP}|
  ,?(?:请|记得|麻烦|到时候?)){1,3}$`;
/** After these, "remind me" is told of or forbidden, not asked for. */
const NO_REQUEST = pattern`\b${anyOf("you that they to didn't never not don't stop")}$|^add$|^(?:edit|change|update) #?\d+$|(?:不用|不要|别)再?$`;
/** "Remind me what is on my list" wants an answer now. */
const ASKS_TO_RECALL = pattern`^(?:again )?(?:
  (?:of |about )?(?:what|who|where|why|how|which)\b|
  when (?:is|was|my|the)\b|
  (?:(?:of|about) .{0,30}|all )?${LIST}(?: items| for [a-z ]{3,12})?$|
  (?:of |about )?everything (?:that|i|on)\b|
  (?:of |about )?(?:all )?the (?:things|items|stuff) (?:that|i|on)\b
)`;

/** The words on both sides of "remind me" as one line. A time given to it alone goes first, and so is the due time. */
function joinSides(before: Folded, rest: Folded, calendar: Calendar): Folded {
  if (before.text === '') return rest;
  const time = strip(rest, /\babout (?:it|that)\b/);
  if (draftOfLine(time, calendar).title === '') return fold(`${time.raw}, ${before.raw}`);
  return fold([before.raw, rest.raw].join(draftOfLine(before, calendar).title ? ', ' : ' '));
}

/** "Remind me to …", wherever it stands: "tomorrow remind me to …", "dentist at 4, remind me at 3". */
export const remind: IntentRule = (request) => {
  const { line, calendar } = request;
  const match = REMIND.exec(line.text);
  if (!match) return null;
  const before = tidy(strip(slice(line, 0, match.index), BEFORE_REMIND));
  const rest = strip(slice(line, spanOf(match).end), /[?吗]$/, /^一下吧?$/);
  if (QUESTION.test(before.text) || NO_REQUEST.test(before.text) || ASKS_TO_RECALL.test(rest.text)) return null;
  const recipient = recipientOf(match, line);
  const leading = noticeOpening(rest, calendar);
  const [head, tail] = [tidy(strip(before, NOTICE_BEFORE, BEFORE_REMIND)), tidy(slice(rest, leading?.length ?? 0))];
  const notice = NOTICE_BEFORE.exec(before.text)?.[0] ?? leading;
  if (notice === undefined) return addOf(joinSides(before, rest, calendar), request, REMINDER, recipient);
  const task = tail.text === '' ? head : joinSides(head, tail, calendar);
  return withNotice(addOf(task, request, REMINDER, recipient), minutesOfNotice(notice, calendar));
};

const CREATE = anyOf(`
  set set_up setup make create add open open_up put put_in schedule give start write leave save log need get have send keep
  program place enter insert arrange establish generate issue setting setting_up making creating adding
`);
const ASKING = part`${I_WANT}(?: to)?|(?:can|could|may) (?:i|we)|how about|i could use|i(?:'ll| will) need|
  it(?: would|'d) be (?:great|nice|good) to|
  time to`;
const A_REMINDER = part`
  (?:(?:an?|another|one) )?(?:(?:new|quick|little|friendly|recurring|repeating) )?(?:(?<every>daily|weekly|monthly|
  hourly) )?
  reminder\b(?! ?list)`;
const DO_NOT = anyOf("don't dont do_not can't must_not mustn't");
const CHINESE_VERB = anyOf('设置 设定 建立 创建 新建 添加 增加 新增 安排 需要 想要 设 建 加 定 订 来 弄 做');
const CHINESE_CREATE = part`(?:(?:我(?:想要?|要|需要)?)?(?:[给为]我)?${CHINESE_VERB}|我要(?=一?[个条]))一?[个条]?`;

const OPENINGS = [
  part`(?:${ASKING} )?(?:${CREATE} )?(?:(?:me|myself) (?:up )?)?${A_REMINDER}(?: (?:to be )?(?:set(?: up)?|made|created|
    sent|added))?(?: for me)?`,
  part`(?:${ASKING}|i should|i must) (?:(?:be|get) (?:reminded|notified)|reminding)`,
  part`(?:set(?: up)?|create|make|add) (?:my|the|some|two|three|
    \d) reminders?(?= (?:to|for|about) )(?! to (?:\d|tomorrow|\w+day))`,
  part`${DO_NOT} (?:let me|allow me to) forget|(?:keep|stop|prevent) me from forgetting|
    remind(?= (?:to|about|at|in|on|tomorrow) )`,
  part`(?:${I_WANT}|give me|send me) an? (?:nudge|heads[ -]up|ping|
    notification)(?= (?:to|at|in|on|about|tomorrow|every)\b)`,
  part`let me know(?= (?:at|in) \d.{0,20} to [a-z])|make sure (?:that )?i(?= (?!have|am|don't|do not|remember)[a-z])`,
  part`(?:can|could) a reminder be (?:set(?: up)?|made|created|added)|remember(?= (?:the|about) (?!time|day|name))|
    提醒(?=[今明后下每\d])`,
  part`我(?:想要?|要|需要|希望)被提醒`,
  part`(?:make sure (?:that )?)?(?:i )?${DO_NOT} (?:want to )?forget(?= \w)`,
  part`(?:${I_WANT} to |i must |(?:make|be) sure (?:that )?i )?remember(?= to | that ${I_MUST}| that i have )`,
  part`(?:make|take|leave) a note(?= to | that |:)`,
  part`tell me(?: later)?(?= to [a-z]+ )`,
  part`(?:ping|nudge|notify|alert) me(?= (?:to|at|in|on|about|tomorrow|every)\b)`,
  part`${CHINESE_CREATE}新?的?提醒(?:事项)?[,:]?(?:提醒我|让我)?`,
  part`提醒(?::|一下)|(?:别|不要|别让我)忘[了记]|记得(?!.*[吗么]$)`,
];
const OPENING = pattern`^(?:${OPENINGS.join('|')})`;
/** 设置一个明天的提醒 holds the to-do between its verb and its noun. */
const AROUND = new RegExp(
  part`^${CHINESE_CREATE}(?<name>.{1,200}?)(?:的?提醒(?:$|[,:](?:提醒我)?)|的提醒(?![功服模逻页邮消]))`,
  'd',
);
/** So do "set a vet reminder for Friday" and 为明天的会议设置提醒. */
const NAMED_FIRST = new RegExp(
  part`^(?:(?:${ASKING} )?(?:set(?: up)?|create|add|make|schedule) (?:me )?an? |[为给](?!我))(?<name>.{1,60}?)
    (?: reminder\b(?! ?list)|${CHINESE_CREATE}提醒)`,
  'd',
);
const WITHIN = pattern`(?<named>(?<!\bi |'ve |have |already )\b(?:and |so )?(?:set|make|create) (?:up )?a reminder\b|
  \b(?:can|could|may) i (?:get|have) a reminder\b|\b(?:and |so )?(?:i )?need a reminder$)|(?:设置?|[定加建])一?个?提醒|\bdon't forget\b|
  (?:叫|喊|通知)我|别忘[了记]|
  记得`;

/** "Set a reminder to …", "don't let me forget …", 明天八点叫我起床. */
export const reminder: IntentRule = (request) => {
  const { line, calendar } = request;
  const opening = OPENING.exec(line.text);
  if (opening) {
    const body = strip(slice(line, spanOf(opening).end), /\?$/);
    const every = opening.groups?.every;
    return addOf(every ? fold(`${body.raw}, ${every}`) : body, request, REMINDER);
  }
  const named = AROUND.exec(line.text) ?? NAMED_FIRST.exec(line.text);
  const name = named?.indices?.groups?.name;
  if (named && name && !QUESTION.test(line.text))
    return addOf(fold(`${rawOf(line, ...name)} ${rawOf(line, spanOf(named).end)}`), request, REMINDER);
  const within = WITHIN.exec(line.text);
  if (!within || QUESTION.test(line.text)) return null;
  const lead = draftOfLine(slice(line, 0, within.index), calendar);
  const isFramed = within.groups?.named || (lead.title === '' && saysTime(lead.timing));
  return isFramed ? addOf(without(line, [spanOf(within)]), request, REMINDER) : null;
};

const NOTICE_AFTER = pattern`^${ENGLISH_NOTICE}\b`;
const NOTICE_BEFORE = pattern`(?:${CHINESE_NOTICE})$`;

/** "Two days before Christmas" is a date, where "two days before the launch" asks for notice. */
function noticeOpening(rest: Folded, calendar: Calendar): string | undefined {
  const words = NOTICE_AFTER.exec(rest.text)?.[0];
  const isDate = words && findTiming(rest, calendar).spans.some(({ start, end }) => start === 0 && end > words.length);
  return isDate && !/^(?:[,;.]| at\b)/.test(rest.text.slice(words.length)) ? undefined : words;
}

function withNotice(meaning: Meaning, remindBefore: number): Meaning {
  if (meaning.intent !== 'todo.add') return meaning;
  const noted = (draft: TodoDraft): TodoDraft => ({ ...draft, remindBefore, remindAtDue: false });
  const unread = meaning.unread?.map((read) => () => noted(read()));
  return { ...meaning, drafts: meaning.drafts.map(noted), ...(unread && { unread }) };
}
