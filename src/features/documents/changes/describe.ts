import type { Metric, Source } from '../../../../servers/drafts/contract/draft.ts';
import type { AgentRuntime, StepContext } from '../../../index.ts';
import type { Language } from '../../../lib/text/language.ts';
import { codeAnalyst } from '../agents.ts';
import { bullets, paragraphs, plain, table } from '../markdown.ts';
import { askForSections } from '../prose.ts';
import type { Texts } from '../template.ts';
import { messages } from '../wording.ts';
import type { Change } from './collect.ts';

export const short = (hash: string): string => hash.slice(0, 8);

export function sourceOfChange({ repository, base, head }: Change): Source {
  return { title: `${repository} ${base ? `${short(base)}..` : ''}${short(head)}` };
}

export function summaryOfChange(change: Change, citation: number, language: Language): string {
  const t = messages(language).documents.changes;
  const { commits, moreCommits, totals, fromFirst } = change;
  const counted = t.summary(plain(sourceOfChange(change).title), commits.length, moreCommits, totals, citation);
  return paragraphs(counted, fromFirst && t.fromFirst);
}

export function commitList({ commits }: Change, limit: number, language: Language): string {
  const items = commits
    .slice(0, limit)
    .map(
      ({ hash, subject, author, date }) =>
        `\`${short(hash)}\` ${plain(`${subject} (${author}, ${date.slice(0, 10)})`, 300)}`,
    );
  const more = commits.length > limit && messages(language).documents.more(commits.length - limit);
  return paragraphs(bullets(items), more);
}

/** The most changed first. */
export function fileTable({ files, totals }: Change, limit: number, language: Language): string {
  const { changes: t, more } = messages(language).documents;
  const rows = files
    .toSorted((a, b) => b.additions + b.deletions - a.additions - a.deletions)
    .slice(0, limit)
    .map(({ path, previousPath, status, additions, deletions, binary }) => [
      previousPath ? `${previousPath} → ${path}` : path,
      t.status[status],
      ...(binary ? [t.binary, t.binary] : [String(additions), String(deletions)]),
    ]);
  return paragraphs(table(t.columns, rows), totals.files > rows.length && more(totals.files - rows.length));
}

export function metricsOfChange({ totals }: Change): Metric[] {
  return [
    { name: 'files changed', aliases: ['个文件有改动'], value: totals.files },
    { name: 'lines added', value: totals.additions },
    { name: 'lines removed', value: totals.deletions },
  ];
}

export function textOfChange({ commits, patch, patchIsCut }: Change): string {
  const log = commits.slice(0, 40).map(({ hash, subject, body }) => `${short(hash)} ${subject}\n${body.slice(0, 300)}`);
  return paragraphs(...log, patch, patchIsCut && '[The rest of the patch is not shown.]');
}

/** The code analyst's reading of the changes, which come by the numbers that cite them. */
export async function analyseChanges(
  agents: AgentRuntime,
  task: StepContext,
  changes: [citation: number, change: Change][],
  { language, headings }: { language: Language; headings: Texts },
): Promise<Texts> {
  if (changes.length === 0) return {};
  const material = changes.map(([at, change]) => [`[${at}] ${sourceOfChange(change).title}`, textOfChange(change)]);
  const prompt = 'Explain this code change.';
  const commission = { agent: codeAnalyst.name, language, prompt, material: Object.fromEntries(material), headings };
  return (await askForSections(agents, task, commission)) ?? {};
}
