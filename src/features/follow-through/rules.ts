import {
  type Db,
  languageFor,
  listSubjectOf,
  type Match,
  type Rule,
  reply,
  run,
  topicOfDirect,
  topicOfThread,
  type Utterance,
} from '../../index.ts';
import { fold } from '../../lib/text/fold.ts';
import { languageOf } from '../../lib/text/language.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { toWire } from '../../lib/text/slack-wire.ts';
import { type Asking, isPerson, MAX_ORDER_LENGTH, ME, readAsking } from '../todos/asking.ts';
import { askedBy } from '../todos/assignments.ts';
import { readDraft, readRest, skimMessage, skimTodoCommand } from '../todos/language/index.ts';
import { speaksOfHandingOver } from '../todos/language/intent/hand-over.ts';
import type { TodoDraft } from '../todos/language/reading.ts';
import { askWhich, audienceOf, nameOfReading, optionOf, sourceOfWords } from '../todos/routing/match.ts';
import { hasForward, sourceFor } from '../todos/routing/source.ts';
import { messages as todoMessages } from '../todos/wording/index.ts';
import { offerIn } from '../todos/workflows/take-back.ts';
import type { AssignRequest } from './assign.ts';
import { readAway } from './away-words.ts';
import { isWaitingFor } from './nudge.ts';
import { type Assigning, type Order, readAssigning, readLooseOrder, readOrder } from './orders.ts';
import { matchWithdrawal } from './withdraw.ts';
import { messages } from './wording.ts';

type PlainOrder = Exclude<Order, { kind: 'withdraw' }>;

const LIST = /^(?:(?:team|channel|here) |(?:团队|频道) ?|<#(?<channel>[CG]\w+)(?:\|[^<>]{0,200})?> )/i;

/** For messages and `/errand`. Nothing is looked up unless the words fit. */
export function messageRule(db: Db): Rule {
  return async (utterance) => {
    // `text` may be a part of a longer request, such as a schedule's, of which `wireText` is the whole.
    const { text, wireText, addressed, person } = utterance;
    const said = text === decodeSlackText(wireText).trim() ? wireText : text;
    const assigning = readAssigning(said, person.id);
    if (assigning) return matchAssigning(db, utterance, assigning);
    if (addressed) return matchOwn(db, utterance, said, false);
    const asked = utterance.thread ? readAsking(said, utterance.context) : null;
    const isPlain = asked?.handsOver?.which === '' && !asked.isUnclear && !asked.mayBeOwn;
    return isPlain
      ? matchAssigning(db, utterance, { which: '', to: asked.to, details: detailsOf(asked, utterance) })
      : null;
  };
}

/** For `/todo`, where "team" or a channel may come first. */
export function commandRule(db: Db): Rule {
  return async (utterance) => {
    const { origin, person } = utterance;
    const text = utterance.wireText.trim();
    const prefix = LIST.exec(text);
    const list = prefix ? (prefix.groups?.channel ?? (origin.direct ? null : origin.channel)) : null;
    const rest = text.slice(prefix?.[0].length ?? 0);
    const assigning = readAssigning(rest, person.id);
    const language = /\p{Script=Han}/u.test(text) ? 'zh' : null;
    const refuse = (why: string): Match => ({ ...reply({ kind: 'refused', why }), language });
    if (/^(?:(?:re)?assign|指派)(?: #?\d+)?$/i.test(rest))
      return refuse(messages(languageFor(person, language)).assign.usage);
    if (prefix && !list) return assigning && refuse(todoMessages(languageFor(person, language)).reply.needsChannel);
    const found = assigning
      ? assign(utterance, list, assigning)
      : list
        ? (listAssigned(utterance, list, rest) ?? (await addAssigned(utterance, list, rest)))
        : await matchOwn(db, utterance, rest, true);
    return found && { ...found, language };
  };
}

function assign(
  { origin }: Utterance,
  list: string | null,
  { which, to, details }: Assigning,
  numbers?: number[],
): Match {
  const request: AssignRequest = { list, to, numbers, details, which: decodeSlackText(which) };
  return run('todo.assign', request, audienceOf(list, origin));
}

/** "/todo team list @ann" and "/todo team mine". The members of a channel may all read its list. */
function listAssigned({ person, origin }: Utterance, list: string, text: string): Match | null {
  const order = readOrder(text, true);
  const isMine = /^(?:list )?(?:mine|assigned to me)$|^我的$/i.test(text);
  const [assignee, other] = isMine ? [person.id] : order?.kind === 'assigned' ? (order.of ?? []) : [];
  if (order?.kind === 'assigned' && !assignee) return run('todo.assigned', {});
  if (!assignee || other || !isPerson(assignee)) return null;
  return run('todo.list', { list, filter: { words: `<@${assignee}>` } }, audienceOf(list, origin));
}

async function addAssigned(utterance: Utterance, list: string, text: string): Promise<Match | null> {
  const asked = readAsking(text.replace(/^(?:add |添加 ?)/i, ''), utterance.context);
  if (!asked || asked.isReminder || asked.needsSource || asked.mayBeOwn) return null;
  if (asked.isUnclear || asked.handsOver) return unclear(utterance);
  return matchDrafts(asked, utterance, (drafts) => {
    const request: AssignRequest = { list, to: asked.to, which: '', drafts };
    return run('todo.assign', request, audienceOf(list, utterance.origin));
  });
}

async function matchAssigning(db: Db, utterance: Utterance, assigning: Assigning): Promise<Match | null> {
  const { request, thread, addressed, origin, workflows } = utterance;
  const isIt = assigning.which === '';
  if (!addressed && !isIt) return null;
  const { to, details } = assigning;
  const offerSource = (): Match =>
    run(
      'todo.offer',
      { to, ...(details ? { drafts: [details] } : { text: '' }), ...sourceFor(utterance, [{ title: '' }]) },
      'origin',
    );
  const mayOffer = addressed && isIt && to.length > 0;
  if (mayOffer && hasForward(utterance)) return offerSource();
  const topic = thread
    ? await topicOfThread(db, request, thread)
    : isIt && origin.direct
      ? await topicOfDirect(db, request, workflows)
      : null;
  const subject = listSubjectOf(topic?.subject);
  if (mayOffer && thread && !origin.direct && !topic?.subject && !topic?.isAboutOther) return offerSource();
  const numbers = isIt && subject?.numbers.length ? subject.numbers : undefined;
  return addressed || numbers ? assign(utterance, subject?.list ?? null, assigning, numbers) : null;
}

async function matchOwn(db: Db, utterance: Utterance, text: string, isCommand: boolean): Promise<Match | null> {
  const { context, person, request } = utterance;
  const order = readOrder(text, isCommand) ?? (await looseOrder(db, utterance, text));
  if (order?.kind === 'withdraw') return matchWithdrawal(db, utterance, order.to, decodeSlackText(order.words));
  if (order) return matchOrder(await narrowedToThread(db, utterance, order), person.id);
  const away = readAway(text, context);
  if (away) return run('todo.away', { away });

  const asked = readAsking(text, context);
  if (!asked || (asked.needsSource && !sourceFor(utterance, [{ title: 'this' }]).askedIn))
    return isUnreadHandOver(text, context, isCommand) ? unclear(utterance) : null;
  if (asked.isUnclear) return unclear(utterance);
  // After `/todo`, a doubt is settled for one's own list.
  if (asked.mayBeOwn && isCommand && !asked.handsOver) return null;
  const isAsker = (name: string): boolean => name === ME || name === person.id;
  const only = asked.to.length === 1 ? asked.to[0] : undefined;
  // The to-do rules read a reminder for one person, and the rotas' rule has read one for a rota.
  if (only === person.id || (asked.isReminder && only && !only.startsWith('S'))) return null;
  const to = only && isPerson(only) ? only : asked.to.filter((name) => !isAsker(name));
  const isAloud = request.body.kind !== 'command' || !isCommand;
  const offer = (drafts: TodoDraft[]): Match => {
    const aboutThis = drafts.every(({ title }) => title === '');
    return run(
      'todo.offer',
      { to, alsoOwn: asked.to.some(isAsker), drafts, aboutThis, ...sourceFor(utterance, drafts) },
      isAloud ? 'origin' : 'private',
    );
  };
  if (!asked.handsOver && !asked.mayBeOwn) return matchDrafts(asked, utterance, offer);

  const details = detailsOf(asked, utterance);
  const { which } = asked.handsOver ?? {};
  const match =
    which === undefined
      ? offer([readDraft(asked.what, context)])
      : which === '' && hasForward(utterance)
        ? offer([details])
        : await matchAssigning(db, utterance, { which, to: asked.to, details });
  return match && asked.mayBeOwn ? askWhose(utterance, text, match) : match;
}

function detailsOf({ what }: Asking, { context }: Utterance): TodoDraft {
  return { ...readDraft(what, context), title: '' };
}

/** The to-do rules would put on the asker's own list what seems meant for somebody else. */
function isUnreadHandOver(text: string, context: Utterance['context'], isCommand: boolean): boolean {
  if (!speaksOfHandingOver(text.slice(0, MAX_ORDER_LENGTH))) return false;
  const { meaning } = (isCommand ? skimTodoCommand : skimMessage)(text, context);
  return (
    meaning.intent === 'todo.add' && meaning.recipient.kind === 'self' && !meaning.list && meaning.drafts.length === 1
  );
}

function askWhose(utterance: Utterance, text: string, theirs: Match): Match {
  const t = messages(languageFor(utterance.person, languageOf(fold(text).text))).assign;
  const own = run('todo.add', { text, ...sourceOfWords(utterance) }, theirs.audience);
  return { ...askWhich([optionOf(t.forThem, theirs), optionOf(t.forMe, own)]), unsure: false };
}

async function looseOrder(db: Db, utterance: Utterance, text: string): Promise<Order | null> {
  const order = readLooseOrder(text);
  if (!order) return null;
  const fits =
    order.kind === 'nudge'
      ? await isWaitingFor(db, utterance, order.to, decodeSlackText(order.words))
      : (await askedBy(db, utterance, { holders: order.of, withEnded: true, limit: 1 })).total > 0;
  return fits ? order : null;
}

/** Under an offer's receipt, "nudge" means that offer, though another is more pressing. */
async function narrowedToThread(db: Db, { request, thread }: Utterance, order: PlainOrder): Promise<PlainOrder> {
  if (order.kind !== 'nudge' || order.words !== '' || !thread) return order;
  const offer = offerIn((await topicOfThread(db, request, thread)).thing);
  if (!offer) return order;
  return { ...order, to: order.to.length > 0 ? order.to : [offer.to].flat(), words: toWire(offer.titles) };
}

function unclear({ person, wireText }: Utterance): Match {
  const language = languageFor(person, /\p{Script=Han}/u.test(wireText) ? 'zh' : null);
  return { ...reply({ kind: 'refused', why: messages(language).assign.unclear }), language };
}

function matchOrder(order: PlainOrder, me: string): Match {
  switch (order.kind) {
    case 'assigned':
      return order.of?.join() === me ? run('todo.list', {}) : run('todo.assigned', { of: order.of });
    case 'nudge':
      return run('todo.nudge', { to: order.to, words: decodeSlackText(order.words) });
    case 'calendar':
      return run('todo.calendar', { revoke: order.revoke });
    case 'back':
      return run('todo.away', { away: null });
  }
}

/** Where the words have several readings, nobody is asked until one is picked. */
async function matchDrafts(
  { asReminder, what, isReminder }: Asking,
  utterance: Utterance,
  matchOf: (drafts: TodoDraft[]) => Match,
): Promise<Match> {
  const { meaning, language } = await readRest(skimMessage(asReminder, utterance.context));
  const start = (drafts: TodoDraft[]): Match =>
    matchOf(isReminder ? drafts : drafts.map((draft) => ({ ...draft, remindAtDue: false })));
  if (meaning.intent !== 'todo.add') return start([readDraft(what, utterance.context)]);
  if (!meaning.readings) return start(meaning.drafts);
  const options = meaning.readings.map((drafts) => optionOf(nameOfReading(drafts, utterance, language), start(drafts)));
  // As a guess it would give way to the to-do rules, which know of one person only.
  return { ...askWhich(options), unsure: false };
}
