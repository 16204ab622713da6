import type { WorkCalendar } from '../../lib/calendar/index.ts';
import { languageOf } from '../../lib/text/language.ts';
import { compilePatterns } from '../../lib/text/pattern.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import type { Db } from '../database/schema.ts';
import type { Feature } from '../features/define-feature.ts';
import { threadKey } from '../outbox/store.ts';
import type { ActionOutcome } from '../tasks/actions.ts';
import { findTasks } from '../tasks/store/find.ts';
import type { Answer } from '../types/ask.ts';
import type { Chat } from '../types/chat.ts';
import type { Person } from '../types/person.ts';
import { languageFor } from '../types/person.ts';
import { type Identity, quotedIn, type Request, type RequestBody, wordsOf } from '../types/request.ts';
import type { Decision, TaskRecord } from '../types/task.ts';
import { hasEnded } from '../types/task.ts';
import type { WaitFor, Workflows } from '../types/workflow.ts';
import { readingContext } from '../wording/view-parts.ts';
import { editTooLate } from './edit-too-late.ts';
import { filledFiles, filledText } from './fill-in.ts';
import { helpAskedBy } from './help.ts';
import { reply } from './reply.ts';
import { ignore, type Match, pauseIfLong, type Rule, run, type Utterance } from './rule.ts';
import { followUpReader } from './verbs.ts';

const COMMAND = /^\s*(?<slash>\/errand\s+)?(?<word>[a-z][\w-]*)(?:\s+(?<rest>[\s\S]*))?$/i;

/** What a typed reply may do to a task that is under way. */
export interface TaskActions {
  answer(who: Identity, askId: string, answer: Omit<Answer, 'by'>): Promise<ActionOutcome>;
  cancel(who: Identity, taskId: string): Promise<ActionOutcome>;
}

interface RouterDependencies {
  db: Db;
  chat: Chat;
  actions: TaskActions;
  calendar: WorkCalendar;
  features: Feature[];
  workflows: Workflows;
}

/** Decides which workflow a request calls for, and with what input. */
export class Router {
  readonly #deps: RouterDependencies;
  readonly #rules: Rule[];
  readonly #readFollowUp: Utterance['readFollowUp'];

  constructor(deps: RouterDependencies) {
    const { features, workflows } = deps;
    this.#deps = deps;
    this.#readFollowUp = followUpReader(Object.assign({}, ...features.map(({ nouns }) => nouns)));
    this.#rules = [
      ...features.flatMap(({ wrappingRules = [] }) => wrappingRules),
      triggerRule(workflows),
      ...features.flatMap(({ rules = [] }) => rules),
    ];
  }

  async decide(
    { id, request }: Pick<TaskRecord, 'id' | 'request'>,
    person: Person,
    waitFor: WaitFor,
  ): Promise<Decision> {
    const match = await this.#route(id, request, person, waitFor);
    const workflow = match.workflow === null ? undefined : this.#deps.workflows.get(match.workflow);
    // A rule may know a word as English, but one word must not change the language that a person is addressed in.
    const isShown = wordsOf(request) === '' || match.language === languageOf(wordsOf(request));
    return {
      intent: match.intent ?? match.workflow ?? 'ignored',
      workflow: match.workflow,
      input: match.input,
      audience: match.audience ?? workflow?.audience ?? 'private',
      language: languageFor(person, isShown ? match.language : null),
      agent: null,
      model: null,
      skills: [],
      tools: workflow?.tools ?? [],
      risk: workflow ? (workflow.risk ?? 'destructive') : 'read',
      ...match.chosen,
    };
  }

  async #route(taskId: string, request: Request, person: Person, waitFor: WaitFor): Promise<Match> {
    const { chat, features, workflows } = this.#deps;
    const { body, origin } = request;
    if (body.kind === 'refused') return reply({ kind: body.reason, limit: body.limit });
    if (body.kind === 'run') {
      const clicked = origin.via === 'click' ? workflows.get(body.workflow) : undefined;
      return run(body.workflow, body.input, clicked?.audienceOf?.(body.input, origin));
    }
    if (body.kind === 'event') {
      const listener = [...workflows.values()].find(({ on }) => on === body.event);
      return listener ? run(listener.name, {}) : ignore(body.event);
    }
    await compilePatterns();
    await pauseIfLong(body.text);
    const text = await filledText(chat, body.text, waitFor);
    const files = body.kind === 'text' ? await filledFiles(chat, body.files, waitFor) : [];
    const said = (words: string): Utterance => this.#utterance({ taskId, request, person, waitFor, files }, words);
    if (body.kind === 'edit')
      return this.#edited(said(text), { ...body, previousText: await filledText(chat, body.previousText, waitFor) });
    if (body.kind === 'text') return this.#read(said(text));
    if (body.command === 'errand') {
      const help = helpAskedBy(body.text);
      return help ? reply({ kind: 'help', ...help }) : this.#read(said(text));
    }
    const command = features.find(({ commands = {} }) => Object.hasOwn(commands, body.command))?.commands?.[
      body.command
    ];
    if (!command) return this.#read(said(`/${body.command} ${text}`));
    for (const { subcommands } of features) {
      const match = await subcommands?.[body.command]?.(said(text));
      if (match) return match;
    }
    return (await command(said(text))) ?? reply({ kind: 'unknown' });
  }

  async #read(utterance: Utterance): Promise<Match> {
    const { features } = this.#deps;
    const { wireText, addressed, request } = utterance;
    for (const rule of features.flatMap(({ earlyRules = [] }) => earlyRules)) {
      const match = await rule(utterance);
      if (match) return match;
    }
    const command = addressed ? this.#commanded(wireText, request.body.kind === 'command') : null;
    const found = command ?? (await this.#ruled(utterance));
    // Anyone types a command in English.
    const shown = languageOf(wireText);
    const written = command && shown === 'en' ? null : shown;
    let guess = found && { ...found, language: found.language === undefined ? written : found.language };
    if (guess && !isGuess(guess)) return guess;
    for (const rule of features.flatMap(({ lateRules = [] }) => lateRules)) {
      const match = await rule(utterance, guess);
      if (match && (match === guess || !isGuess(match))) return match;
      guess = match ? { language: null, ...match } : guess;
    }
    return guess ?? (addressed ? reply({ kind: 'unknown' }) : ignore('not_for_errand'));
  }

  async #edited(
    utterance: Utterance,
    { text, previousText, originalKey }: RequestBody & { kind: 'edit' },
  ): Promise<Match> {
    const { request, wireText } = utterance;
    const { workspace, person, origin } = request;
    const thread = threadKey(origin.channel ?? '', origin.threadTs ?? origin.ts ?? '');
    const inThread = await findTasks(this.#deps.db, { workspace, person, thread, oldestFirst: true });
    const earlier = inThread.filter(({ request: { key } }) => key.startsWith(originalKey) && key !== request.key);
    // Slack also sends an edited mention as a message, and that may have been the first that Errand saw of it.
    const latest = earlier.at(-1)?.request.body;
    if (latest?.kind === 'text' && latest.addressed && latest.text === text) return ignore('edit_already_read');
    for (const feature of this.#deps.features) {
      const match = await feature.onEdit?.(utterance, { previousText, earlier });
      if (match) return match;
    }
    if (earlier.some(({ status }) => !hasEnded(status) || status === 'failed'))
      return reply({ kind: 'edit_while_waiting' });
    const acted = earlier.findLast(({ decision, status }) => decision?.risk !== 'read' && status === 'done');
    if (!acted) return this.#read(utterance);
    return previousText.trim() === wireText.trim() ? ignore('edit_of_nothing') : reply(editTooLate(acted));
  }

  /** Slack runs no slash command in a thread, so there "/errand help" comes as text. */
  #commanded(text: string, isCommand: boolean): Match | null {
    const { slash, word, rest = '' } = COMMAND.exec(text)?.groups ?? {};
    if (!word || !(isCommand || slash)) return null;
    const found = [...this.#deps.workflows.values()].find(({ command }) => command === word.toLowerCase());
    return found ? run(found.name, { text: rest.trim() }) : null;
  }

  async #ruled(utterance: Utterance): Promise<Match | null> {
    for (const rule of this.#rules) {
      await pauseIfLong(utterance.text);
      const match = await rule(utterance);
      if (match) return match;
    }
    return null;
  }

  #utterance(
    given: Pick<Utterance, 'taskId' | 'request' | 'person' | 'waitFor' | 'files'>,
    wireText: string,
  ): Utterance {
    const { actions, calendar, workflows } = this.#deps;
    const { request, person } = given;
    const { origin, body } = request;
    const now = new Date(request.receivedAt);
    const asCommand = async (text: string): Promise<Match | null> => this.#commanded(text, false);
    const utterance: Utterance = {
      ...given,
      text: decodeSlackText(wireText).trim(),
      wireText,
      // To the rules, a command from a program is a command.
      origin: origin.via === 'api' && body.kind === 'command' ? { ...origin, via: 'command' } : origin,
      now,
      quoted: quotedIn(request),
      thread: origin.channel && origin.threadTs ? threadKey(origin.channel, origin.threadTs) : null,
      addressed: body.kind !== 'text' || body.addressed,
      context: { ...readingContext({ person, now }), isWorkingDay: (day) => calendar.dayOff(day) === null },
      workflows,
      // The other text may itself hold a request, and that one another. Following them all would take exponential time.
      match: async (text) => (await asCommand(text)) ?? this.#ruled({ ...utterance, text, match: asCommand }),
      readFollowUp: this.#readFollowUp,
      answer: async (askId, answer) => ignore(`answer:${await actions.answer(request, askId, answer)}`),
      cancel: async (taskId) => ignore(`cancel:${await actions.cancel(request, taskId)}`),
    };
    return utterance;
  }
}

function isGuess({ assumes, unsure }: Match): boolean {
  return assumes !== undefined || unsure === true;
}

function triggerRule(workflows: Workflows): Rule {
  const triggered = [...workflows.values()].filter(({ trigger }) => trigger);
  return ({ text, addressed }) => {
    for (const { name, trigger } of addressed ? triggered : []) {
      const match = trigger && text.match(trigger);
      if (match) return run(name, { text, ...match.groups });
    }
    return null;
  };
}
