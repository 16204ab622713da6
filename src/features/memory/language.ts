import { part } from '../../lib/text/pattern.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import { readDraft, skimMessage } from '../todos/language/index.ts';

export type MemoryRequest =
  | { kind: 'remember'; fact: string; shared: boolean }
  /** Unless it is `sure`, the words may name a to-do. Null is everything. */
  | { kind: 'forget'; about: string | null; sure: boolean }
  | { kind: 'recall'; about: string };

function opening(strings: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(`^${part(strings, ...parts).replaceAll(' ', String.raw`\s{1,4}`)}`, 'i');
}

const MENTIONS_MEMORY = /remember|forget|in mind|know about me|memor[iy]|[记記][住得忆憶]|忘[掉记記了]/i;
const PLEASE = part`(?:(?:hey|hi|ok|okay|also|and|please|pls|(?:can|could|will|would) you),? ){0,3}`;
const QING = part`(?:请|請|麻烦|你|帮我|幫我|给我|要){0,3}`;
const GAP = String.raw`[\s:：,，]{0,6}`;
const CHANNEL = part`(?:for|in) (?:this|the) channel|for (?:the|our) (?:whole )?team|for (?:everyone|everybody|all of us)`;
const PINDAO = part`[为為帮幫替给給在](?:本|这个|這個|整个)?(?:频道|頻道|大家|团队|團隊|所有人)[里裡]?`;

const REMEMBER = opening`${PLEASE}(?<before>${CHANNEL},? )?${PLEASE}(?:remember|(?:keep|bear) in mind)
  (?<after>,? ${CHANNEL})?(?:(?<that>,? that\b|(?: this)?\s?[:：])${GAP}|,? )`;
const JIZHU = opening`${QING}(?<before>${PINDAO})?[记記]住(?![了没沒])(?:一下|这一?点|这件事)?${GAP}`;
/** Without "that", only a whole statement is a fact: "remember my keys" is a to-do. */
const STATEMENT = opening`(?:my|our|the) (?:(?!to |that |when )\S{1,40} ){1,5}(?:is|are) |
  (?:i|we)(?:['’](?:m|re)| am| are| always| usually| never| prefer| like| use| work| live| hate| don['’]t) `;
const DUTY = opening`to |(?:i|we)(?: still)?(?: (?:have|need|ought|got|want) to| must| should| gotta|['’]ve got to) `;
const APPOINTMENT = opening`(?:i|we)(?: have|['’]ve got) `;
const HABIT = /是|叫(?!我起)|喜[欢歡]|习惯|習慣|默认|偏好|常用|通常|一般|总是|以后|住在|过敏|负责|^我们?每/;
const ERRAND = /^(?:我们?)?(?:要|得|需要|去|买|買|给|給|把|打电话|交|带|帶|提醒|别忘)/;
/** 明天下午三点是面试 is an appointment, for all its 是. */
const SOON = /^(?:[今明后後][天早晚]|下周.)[^是]{0,4}[点點]/;
const QUESTION = /(?:[吗嗎]|[?？])$/;

const FORGET = opening`${PLEASE}forget\b${GAP}|${QING}(?<sure>忘掉)${GAP}|${QING}忘[记記](?![了带帶])${GAP}`;
const FORGET_LAST = /^(?:请|請|帮我)?把(?<about>.{1,200}?)忘[掉了记記]吧?[。!！]?$/;
const EVERYTHING = opening`(?:everything|all)(?: (?:that )?(?:you (?:know|remember)|i(?:['’]ve)? told you))?(?: about me)?$|
  all (?:of )?(?:my |your |the )?(?:facts|memories)$|(?:关于我的|我的)?(?:所有|全部|一切)的?(?:记忆|事情?|内容|信息)?$`;
const A_FACT = opening`(?:the fact )?that |(?:everything|all|what)(?: (?:i (?:said|told you)|you (?:know|remember)))? about |
  (?:the|my) (?:fact|memory) (?:about |of )?`;
const A_TODO = /\b(?:to-?dos?|tasks?|reminders?)\b|^#?\d+$|^to |待办|任务|提醒/i;
const NOTHING_NAMED = /^(?:it|that|this|them|它|这个|那个|这件事)?$/i;

const RECALL = opening`what (?:do|did|have) you remember(?:ed)?(?: about (?<about>.{1,200}))?$|what do you know about me$|
  (?:show|list)(?: me)? (?:my|your) (?:memory|memories)$|
  你都?还?[记記][住得]了?(?:关于)?(?<topic>.{0,40}?)的?(?:什么|什麼|哪些)事?情?$|(?:查看|显示|列出)(?:我的|你的)?[记記][忆憶]$`;

export function readMemoryRequest(text: string, context: ReadingContext): MemoryRequest | null {
  if (!MENTIONS_MEMORY.test(text)) return null;
  // Costly, and asked only where it decides.
  const namesTime = (said: string): boolean => readDraft(said, context).timing.due !== null;
  return readRemember(text, namesTime) ?? readJizhu(text, namesTime) ?? readForget(text) ?? readRecall(text);
}

function readRemember(text: string, namesTime: (text: string) => boolean): MemoryRequest | null {
  const match = REMEMBER.exec(text);
  if (!match) return null;
  const { before, after, that } = match.groups ?? {};
  const said = text.slice(match[0].length).trim();
  // "Can you remember that…?" asks for it. "Remember that bug?" is talk.
  const polite = /\byou\b/i.test(match[0]);
  if (QUESTION.test(said) && !polite) return null;
  const fact = polite ? said.replace(/\?$/, '') : said;
  const shared = Boolean(before ?? after);
  if (!(that || shared || STATEMENT.test(fact)) || DUTY.test(fact)) return null;
  // "Remember the rent is due Friday" wants a reminder. "Remember my birthday is in May" does not.
  const isPlainlyFact = /that/i.test(that ?? '') || (STATEMENT.test(fact) && !/^the\b/i.test(fact));
  const mayBeDue = APPOINTMENT.test(fact) || !isPlainlyFact;
  return mayBeDue && !shared && namesTime(fact) ? null : { kind: 'remember', fact, shared };
}

/** 记住 begins both a fact and a to-do: 记住我的基线是 DeepFM, 记住明天交房租. */
function readJizhu(text: string, namesTime: (text: string) => boolean): MemoryRequest | null {
  const match = JIZHU.exec(text);
  if (!match) return null;
  const fact = text.slice(match[0].length).trim();
  const shared = Boolean(match.groups?.before);
  const isTodo = !shared && (SOON.test(fact) || (!HABIT.test(fact) && (ERRAND.test(fact) || namesTime(fact))));
  return isTodo || QUESTION.test(fact) ? null : { kind: 'remember', fact, shared };
}

function readForget(text: string): MemoryRequest | null {
  const match = FORGET.exec(text);
  const said = match ? text.slice(match[0].length) : FORGET_LAST.exec(text)?.groups?.about;
  if (said === undefined) return null;
  const words = said.trim().replace(/(?:,? please|吧)?[.!?。！？]?$/i, '');
  if (EVERYTHING.test(words)) return { kind: 'forget', about: null, sure: true };
  const lead = A_FACT.exec(words)?.[0] ?? '';
  const about = words.slice(lead.length).replace(/^about /i, '');
  if (NOTHING_NAMED.test(about) || (!/^(?:the fact )?that/i.test(lead) && A_TODO.test(about))) return null;
  // "Forget that dentist thing" points at something; "forget that I like tea" states it.
  const points = /^that/i.test(lead) && !STATEMENT.test(about) && !/^(?:i|we) /i.test(about);
  return { kind: 'forget', about, sure: (lead !== '' && !points) || Boolean(match?.groups?.sure) };
}

/** "Forget my baseline" is about memory even when no fact has those words, unless it reads as dropping a to-do. */
export function meansOwnFact(text: string, about: string, context: ReadingContext, isCommand = false): boolean {
  return (isCommand || /^(?:my |我的)/i.test(about)) && skimMessage(text, context).meaning.intent === 'unknown';
}

function readRecall(text: string): MemoryRequest | null {
  const match = RECALL.exec(text.replace(/[?？.。]$/, ''));
  if (!match) return null;
  const about = match.groups?.about ?? match.groups?.topic ?? '';
  return { kind: 'recall', about: /^(?:me|我)$/i.test(about) ? '' : about };
}

/** Chinese has no stop words in the search, and 我的基线 should find 我常用的基线. */
export function keywordsOf(about: string): string {
  return about.replace(/关于|關於|我说过|我们|的(?:事情?|记忆|内容|信息)|[我的是]/g, ' ');
}

/** "My password is swordfish" holds nothing that looks like a secret, and is one. */
const TELLS_SECRET =
  /\b(?:pass(?:word|phrase|code)|pin(?: code| number)?|cvv)(?: (?:for|to|of)(?: \S{1,30}){1,4})?(?: is:? |\s?[:=]\s?)(?!(?:in|on|at|kept|stored|saved|written|managed|not|too|due|the same|expir\w+|rotated|changed|reset)\b)\S|(?:密[码碼]|口令)\s?[是为為:：]\s?(?![在存放由])\S/i;

export function tellsSecret(fact: string): boolean {
  return TELLS_SECRET.test(fact);
}
