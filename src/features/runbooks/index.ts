import type { Proposal } from '../../../servers/runbooks/contract/runbook.ts';
import {
  type Button,
  type Db,
  DOT,
  defineFeature,
  defineHook,
  defineWorkflow,
  type Hook,
  type Part,
  Refusal,
  type Rule,
  run,
  type Services,
  type Workflow,
} from '../../index.ts';
import type { Pattern } from '../tools/language/alias-pattern.ts';
import { asCommand, matchAlias } from '../tools/language/aliases.ts';
import { checkRunbook } from './check.ts';
import type { Runbook } from './definition.ts';
import { RUN_WORKFLOW, runbookButton } from './prepare.ts';
import { runWorkflow } from './run.ts';
import { runbookSettings, yamlFilesIn } from './settings.ts';
import { localized, messages, wording } from './wording.ts';

const DRY_RUN = /(?:^|\s)--dry[- ]?run(?=$|[\s.!?])|,?\s(?:as a )?\(?dry[- ]?run\)?[.!?]?$|^dry[- ]run:?\s/i;
const BY_NAME = /^runbook\s+(?<name>[^\s=]+)(?<rest>[\s\S]*)$/i;
const ASSIGNMENT = /\s+([^\s=]+)=(?:["“”]([^"“”]*)["“”]|(\S*))/gy;

/** The text without `--dry-run`, and whether it had that. */
export function takeDryRun(text: string): { typed: string; dryRun?: true } {
  const typed = asCommand(text);
  return DRY_RUN.test(typed) ? { typed: typed.replace(DRY_RUN, '').trim(), dryRun: true } : { typed };
}

export function patternsOf(runbooks: Runbook[]): (Pattern & { runbook: Runbook })[] {
  return runbooks.flatMap((runbook) => runbook.patterns.map((pattern) => ({ ...pattern, runbook })));
}

function runbookRule(config: Services['config']): Rule {
  return ({ text, addressed, origin }) => {
    const { runbooks, aliases } = config();
    const isCommand = origin.via === 'command' || /^\/errand\s/i.test(text);
    if (!addressed || (runbooks.all.length === 0 && !isCommand)) return null;
    const { typed, dryRun } = takeDryRun(text);
    if (isCommand && /^runbooks?$/i.test(typed)) return run('runbook.list', {});
    const { name, rest = '' } = BY_NAME.exec(typed)?.groups ?? {};
    if (name && (isCommand || runbooks.all.some((one) => one.name === name))) {
      const pairs = [...rest.matchAll(ASSIGNMENT)];
      if (pairs.map(([whole]) => whole).join('') !== rest) return run('runbook.list', { misread: true });
      return run(RUN_WORKFLOW, {
        runbook: name,
        values: Object.fromEntries(pairs.map(([, key, quoted, bare]) => [key, quoted ?? bare])),
        dryRun,
      });
    }
    const match = matchAlias(patternsOf(runbooks.all), typed);
    if (!match || (!match.whole && matchAlias(aliases, text)?.whole)) return null;
    return run(RUN_WORKFLOW, { runbook: match.alias.runbook.name, values: match.values, dryRun });
  };
}

function listWorkflow({ config }: Pick<Services, 'config'>): Workflow {
  return defineWorkflow<{ misread?: boolean }>({
    name: 'runbook.list',
    version: 1,
    command: 'runbooks',
    title: localized((t) => t.runbooks.listTitle),
    risk: 'read',
    significance: 'chore',
    run({ language }, { misread }) {
      const t = messages(language).runbooks;
      if (misread) throw new Refusal(t.usage);
      const items = config().runbooks.all.map((runbook): Part => {
        const { name, patterns, description, steps } = runbook;
        const said = patterns.map(({ pattern }) => pattern).join(' / ') || `/errand runbook ${name}`;
        const detail = [description, t.say(said), t.steps(steps.length)].filter(Boolean).join(DOT);
        return {
          kind: 'item',
          title: `${name}: ${runbook.title}`,
          detail,
          buttons: [runbookButton(t.start, { runbook: name })],
        };
      });
      if (items.length === 0) return t.none;
      return {
        view: {
          summary: t.listTitle,
          parts: [{ kind: 'heading', text: t.listTitle }, ...items, { kind: 'note', text: t.usage }],
        },
      };
    },
  });
}

/** What an agent has proposed goes under its answer as buttons. */
function proposalsHook(db: Db, config: Services['config']): Hook {
  return defineHook({
    name: 'runbook-proposals',
    tier: 'business',
    on: 'beforeOutput',
    only: ['agent'],
    when: ({ approval, partial }) => !approval && !partial && config().runbooks.all.length > 0,
    async run({ value }, { taskId }) {
      const calls = await db
        .selectFrom('toolCalls')
        .select('result')
        .where((where) => where.and({ taskId: taskId ?? undefined, tool: 'runbooks.propose', status: 'done' }))
        .orderBy('createdAt')
        .execute();
      const proposals = new Map(
        calls.map(({ result }) => [JSON.stringify(result?.output), result?.output as Proposal]),
      );
      const buttons: Button[] = [...proposals.values()].map(({ title, ...request }) => runbookButton(title, request));
      const parts: Part[] = [...value.parts, { kind: 'buttons', buttons }];
      return buttons.length > 0 ? { change: { ...value, parts } } : undefined;
    },
  });
}

export const runbooksFeature = defineFeature({
  name: 'runbooks',
  uses: ['tools', 'assistant'],
  wording,
  sections: (configFile) => ({ runbooks: runbookSettings(configFile) }),
  filesIn: ({ runbooks }) => runbooks.paths.flatMap(yamlFilesIn),
  checkConfig: ({ runbooks }, findTool) => runbooks.all.flatMap((runbook) => checkRunbook(runbook, findTool)),
  setUp: (services) => ({
    workflows: [runWorkflow(services), listWorkflow(services)],
    rules: [runbookRule(services.config)],
    commandWords: ['runbook'],
    hooks: [proposalsHook(services.db, services.config)],
    helpTopic: 'tools',
    help(language) {
      const t = services.words(language).runbooks;
      const patterns = patternsOf(services.config().runbooks.all).map(({ pattern }) => `\`${pattern}\``);
      return services.config().runbooks.all.length > 0 ? [`${t.help} ${patterns.join('  ')}`.trim()] : [];
    },
    helpExamples: () =>
      patternsOf(services.config().runbooks.all)
        .slice(0, 1)
        .map(({ pattern }) => `• \`${pattern}\``),
  }),
});
