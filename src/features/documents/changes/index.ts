import type { z } from 'zod';
import { defineWorkflow, Refusal, type Services, type StepContext, ToolError, type Workflow } from '../../../index.ts';
import type { Language } from '../../../lib/text/language.ts';
import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import { DRAFT_PATH_TOOLS, type DraftStates, draftStates } from '../../drafts/path.ts';
import { documentInput, rangeInput } from '../input.ts';
import type { CodeRange } from '../language/code-range.ts';
import { readAsked, readChangesRequest } from '../language/documents.ts';
import { bullets, paragraphs, plain } from '../markdown.ts';
import { commonValues, draftFrom, type Facts, readTemplate, vouched } from '../template.ts';
import { localized, messages } from '../wording.ts';
import { type Change, callGit, collectChange, type RepositoryHead } from './collect.ts';
import * as describe from './describe.ts';

const KIND = 'code-change-summary';
const LISTED = 50;
const NAMED = 8;
const TEST = /(?:^|\/)(?:tests?|specs?|__tests__)\/|(?:^|\/)test_|[._](?:test|spec)\.\w+$/i;
const WATCHED = {
  dependencies:
    /(?:^|\/)(?:package(?:-lock)?\.json|requirements[\w-]*\.txt|pyproject\.toml|go\.mod|Cargo\.toml|[\w-]+\.lock)$/,
  migrations: /(?:^|\/)migrations?\/|\.sql$/i,
  deployment: /(?:^|\/)(?:Dockerfile|\.github\/workflows\/|\.gitlab-ci\.yml|(?:docker-)?compose\.ya?ml)|\.tf$/,
};

const input = documentInput.extend({ range: rangeInput.optional() });
type Input = z.infer<typeof input>;

interface States extends DraftStates {
  collect: Input;
  write: { change: Change; range: CodeRange; language: Language; destination: Input['destination'] };
}

export function codeChangeSummary(services: Pick<Services, 'config' | 'skills' | 'agents'>): Workflow {
  return defineWorkflow<States>({
    name: KIND,
    version: 1,
    title: localized((t) => t.documents.title[KIND]),
    command: 'changes',
    audience: 'origin',
    risk: 'write',
    tools: ['git.repositories', 'git.log', 'git.diff', ...DRAFT_PATH_TOOLS],
    input,
    start: 'collect',
    states: {
      collect: {
        label: localized((t) => t.documents.step.diff),
        repeatable: true,
        async run(task, { text = '', language = task.language, ...given }) {
          const t = messages(task.language).documents.changes;
          if (!services.config().git) throw new Refusal(t.noRepository);
          const { rest, destination } = readAsked(decodeSlackText(text));
          const { repositories } = await callGit(task, 'repositories', {});
          const range = given.range ?? rangeOf(rest, repositories, task);
          const [repository, ...others] = repositories.filter(({ name }) => name === (range.repository ?? name));
          if (!repository || others.length > 0) throw new Refusal(t.which(repositories.map(({ name }) => name)));
          const change = await collectChange(task, repository, range).catch((error) => {
            throw error instanceof ToolError && error.code === 'no_such_ref' ? new Refusal(error.message) : error;
          });
          if (!change) throw new Refusal(t.noCommits(repository.name));
          return { next: 'write', data: { change, range, language, destination } };
        },
      },
      write: {
        label: localized((t) => t.documents.step.write),
        async run(task, { change, range, language, destination }) {
          const template = await readTemplate(services.skills, task, KIND, language);
          const facts = factsOf(task, change, language);
          const bare = draftFrom(task, template, facts);
          const headings = { summary: 'What changed', risks: 'Risks' };
          const prose = await describe.analyseChanges(services.agents, task, [[1, change]], { language, headings });
          const draft = draftFrom(task, template, facts, await vouched(task, bare, prose));
          const regenerate = { workflow: KIND, input: { range, language } };
          return { next: 'saveDraft', data: { ...draft, destination, regenerate } };
        },
      },
      ...draftStates(services),
    },
  });
}

/** A word on its own is a repository if one has that name, else a branch, else a commit or tag. */
function rangeOf(request: string, repositories: RepositoryHead[], { language }: StepContext): CodeRange {
  const { range, names } = readChangesRequest(request);
  for (const name of names) {
    const repository = repositories.find((one) => one.name.toLowerCase() === name.toLowerCase());
    if (repository) range.repository = repository.name;
    else if (range.head) throw new Refusal(messages(language).documents.changes.misread(name));
    else if (repositories.some(({ branches }) => branches.includes(name)))
      Object.assign(range, { head: name, branch: true });
    else Object.assign(range, { head: name }, !range.base && !range.period && !range.last && { last: 1 });
  }
  return range;
}

function factsOf(task: StepContext, change: Change, language: Language): Facts {
  const { changes: t, title } = messages(language).documents;
  const sources = [describe.sourceOfChange(change)];
  const values = {
    ...commonValues(task, sources, []),
    repository: plain(change.repository),
    range: [change.base ?? [], change.head].flat().map(describe.short).join('..'),
    summary: describe.summaryOfChange(change, 1, language),
    commits: describe.commitList(change, LISTED, language),
    files: describe.fileTable(change, LISTED, language) || t.noFiles,
    risks: risksOf(change, language),
  };
  const metrics = describe.metricsOfChange(change);
  return { title: title[KIND], values, sources, metrics, read: [describe.textOfChange(change)] };
}

/** What the names of the files alone can tell. */
function risksOf({ files, totals }: Change, language: Language): string {
  const t = messages(language).documents.changes.risk;
  const paths = files.map(({ path }) => path);
  const deleted = files.filter(({ status }) => status === 'deleted').map(({ path }) => path);
  const groups = Object.entries(WATCHED).map(
    ([kind, test]) => [kind, paths.filter((path) => test.test(path))] as const,
  );
  const risks = [...groups, ['deleted', deleted] as const].flatMap(([kind, found]) => {
    const named = [...found.slice(0, NAMED), ...(found.length > NAMED ? ['…'] : [])].join(', ');
    return found.length > 0 ? t[kind as 'deleted'](plain(named)) : [];
  });
  const isWhole = totals.files === files.length;
  if (isWhole && paths.length > 0 && !paths.some((path) => TEST.test(path))) risks.push(t.noTests);
  return paragraphs(bullets(risks), !isWhole && t.partial(files.length)) || t.none;
}
