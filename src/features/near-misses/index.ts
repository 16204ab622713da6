import { titleOfRun } from '../../../servers/runbooks/contract/runbook.ts';
import {
  type Button,
  type Config,
  defineFeature,
  defineWorkflow,
  formatDue,
  languageFor,
  type Property,
  Refusal,
  run,
  type Services,
  type Utterance,
} from '../../index.ts';
import { languageOf } from '../../lib/text/language.ts';
import { patternsOf, takeDryRun } from '../runbooks/index.ts';
import { schemasOf } from '../runbooks/params.ts';
import { RUN_WORKFLOW } from '../runbooks/prepare.ts';
import type { NewSchedule } from '../schedules/language/schedule-or-todo.ts';
import { readDraft } from '../todos/language/index.ts';
import type { TodoDraft } from '../todos/language/reading.ts';
import { offerAsTodo } from '../todos/routing/match.ts';
import { aliasTitle } from '../tools/alias.ts';
import { slotsOf } from '../tools/alias-arguments.ts';
import { withoutPadding } from '../tools/language/aliases.ts';
import { nearMatch, type SlotHint } from './align.ts';
import { localized, messages, wording } from './wording.ts';

const MAX_LENGTH = 200;
const MOST_OFFERED = 3;

interface Guess {
  title: string;
  leftOut: string[];
  workflow: string;
  input: Record<string, unknown>;
}

function hintsOf(schemas: Record<string, Property>): Record<string, SlotHint> {
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [name, { choices: schema.enum?.map(String) }]),
  );
}

function guessesFor({ config, host }: Pick<Services, 'config' | 'host'>, text: string): Guess[] {
  const { aliases, runbooks } = config();
  const { typed, dryRun } = takeDryRun(text);
  const plain = withoutPadding(typed);
  const ofRunbooks = patternsOf(runbooks.all).flatMap(({ runbook, ...pattern }) => {
    const near = nearMatch(pattern, plain, hintsOf(schemasOf(runbook, (name) => host.known(name))));
    const input = { runbook: runbook.name, values: near?.values, dryRun };
    return near
      ? {
          ...near,
          title: titleOfRun(runbook, near.values) + (dryRun ? ' --dry-run' : ''),
          workflow: RUN_WORKFLOW,
          input,
        }
      : [];
  });
  // An alias has no dry run, so it must not be offered for one.
  const ofAliases = (dryRun ? [] : aliases).flatMap((alias) => {
    const slots = slotsOf(alias, host.known(alias.tool)?.inputSchema ?? {});
    const near = nearMatch(
      alias,
      plain,
      hintsOf(Object.fromEntries(slots.map(({ name, property }) => [name, property]))),
    );
    return near
      ? {
          ...near,
          title: aliasTitle(alias, near.values),
          workflow: 'alias',
          input: { pattern: alias.pattern, values: near.values },
        }
      : [];
  });
  const all = [...ofRunbooks, ...ofAliases].sort((a, b) => a.cost - b.cost);
  const distinct = all.filter(
    (guess, index) =>
      guess.cost < (all[0]?.cost ?? 0) + 1 && all.findIndex(({ title }) => title === guess.title) === index,
  );
  return distinct
    .slice(0, MOST_OFFERED)
    .map(({ title, leftOut, workflow, input }) => ({ title, leftOut, workflow, input }));
}

function hasPatterns({ aliases, runbooks }: Config): boolean {
  return aliases.length + runbooks.all.length > 0;
}

/** A pattern with a time beside it may be a schedule or a to-do. */
async function laterGuess(
  services: Pick<Services, 'config' | 'host'>,
  { match, person, now, text }: Utterance,
  { title, timing }: TodoDraft,
): Promise<Guess[]> {
  const [exact] = timing.due && timing.stated.time ? guessesFor(services, title) : [];
  const workflow = exact && timing.due && (await match(title))?.workflow;
  if (!exact || !timing.due || workflow !== exact.workflow || new Date(timing.due) <= now) return [];
  const language = languageFor(person, languageOf(text));
  const schedule: NewSchedule = {
    timing,
    to: { kind: 'unsaid' },
    text: title,
    leads: false,
    mayBeName: false,
    workflow,
  };
  const time = formatDue(timing.due, { zone: person.zone, language, now });
  return [
    {
      title: messages(language).nearMisses.later(time, exact.title),
      leftOut: [],
      workflow: 'schedule.add',
      input: { ...schedule },
    },
  ];
}

/** What it would leave out is a deadline, and more besides. */
function isChore(services: Pick<Services, 'config' | 'host'>, [guess]: Guess[], { title, timing }: TodoDraft): boolean {
  if (!timing.due) return false;
  const besides = guessesFor(services, title)[0]?.leftOut.length;
  return besides === undefined || (besides > 0 && besides < (guess?.leftOut.length ?? 0));
}

const didYouMean = defineWorkflow<{ text: string; guesses: Guess[] }>({
  name: 'did-you-mean',
  version: 1,
  title: localized((t) => t.reply.title),
  audience: 'origin',
  risk: 'read',
  significance: 'aside',
  access: 'everyone',
  run({ id, language, origin }, { text, guesses }) {
    const t = messages(language).nearMisses;
    const summary = t.didYouMean(guesses.map(({ title }) => title));
    const { leftOut = [] } = guesses[0] ?? {};
    const buttons = guesses.map(
      ({ title, workflow, input }): Button => ({
        label: title,
        style: 'primary',
        action: { kind: 'run', name: workflow, input },
      }),
    );
    const said = [summary, leftOut.length > 0 && t.leftOut(leftOut.join(' ')), t.nothingRan].filter(Boolean).join(' ');
    // A program has no buttons, and must not take this for success.
    if (origin.via === 'api') throw new Refusal(said);
    return {
      view: {
        summary,
        parts: [
          { kind: 'text', text: said },
          { kind: 'buttons', buttons },
          ...offerAsTodo(language, text, { askedIn: id }),
        ],
      },
    };
  },
});

/** Words that almost run an alias or a runbook get a question, where they would else become a to-do. */
export const nearMissesFeature = defineFeature({
  name: 'near-misses',
  uses: ['tools', 'runbooks', 'schedules', 'todos'],
  wording,
  setUp: (services) => ({
    workflows: [didYouMean],
    lateRules: [
      async (utterance) => {
        const { text, wireText, addressed, files, context } = utterance;
        if (!addressed || files.length > 0 || text.length > MAX_LENGTH || text.includes('\n')) return null;
        const near = guessesFor(services, text);
        const draft = near.length > 0 || hasPatterns(services.config()) ? readDraft(wireText, context) : null;
        const later = draft ? await laterGuess(services, utterance, draft) : [];
        const guesses = [...later, ...near];
        if (!draft || guesses.length === 0 || (later.length === 0 && isChore(services, near, draft))) return null;
        return { ...run(didYouMean.name, { text: wireText, guesses }), language: languageOf(text) };
      },
    ],
  }),
});
