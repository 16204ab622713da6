import { type Destination, type Draft, livePublications } from '../../../servers/drafts/contract/draft.ts';
import { type Config, type Part, type StepContext, shorten, type View } from '../../index.ts';
import { draftButton, draftButtons } from './buttons.ts';
import { readDraft } from './call.ts';
import { mayPublish } from './check/index.ts';
import type { Problem } from './check/problem.ts';
import { describeProblems } from './check/wording.ts';
import { placeName } from './destination.ts';
import { diffOf } from './store/diff.ts';
import { messages } from './wording.ts';

/** A longer text or diff is cut in the message, and attached whole. */
export const SHOWN_LENGTH = 24_000;
const SHOWN_DIFF_LENGTH = 6000;
const SHOWN_SOURCES_LENGTH = 1500;

export function textParts({ number, shown, publications }: Draft, task: StepContext): Part[] {
  const t = messages(task.language).drafts;
  const { markdown, version, evidence } = shown;
  const sources = evidence.sources.map(({ title }, index) => `[${index + 1}] ${title}`).join('  ');
  const links = publications.flatMap(({ status, url, version }) =>
    status === 'published' && url ? t.publishedAt(version, url) : [],
  );
  return [
    { kind: 'markdown', text: shorten(markdown, SHOWN_LENGTH) },
    { kind: 'divider' },
    { kind: 'text', text: t.named(number, version), strong: true },
    ...(markdown.length > SHOWN_LENGTH ? [{ kind: 'text', text: t.attachedWhole } as const] : []),
    {
      kind: 'note',
      text: [...(sources ? [t.sources(shorten(sources, SHOWN_SOURCES_LENGTH))] : []), ...links].join('\n'),
    },
  ];
}

/** All that an approver needs: the text, its version, where it goes, and what has changed. */
export async function approvalParts(
  task: StepContext,
  draft: Draft,
  destination: Destination,
  config: Config,
): Promise<Part[]> {
  const t = messages(task.language).drafts;
  const lines = [t.destination(placeName(destination, config.publish, task.language))];
  if (draft.destination?.kind === 'yuque' && destination.kind !== 'yuque') lines.push(t.noYuque);
  for (const [person, given] of Map.groupBy(draft.confirmations, ({ person }) => person)) {
    const figures = shorten(given.map(({ figure }) => figure).join(', '), SHOWN_SOURCES_LENGTH);
    lines.push(t.confirmedIn(`<@${person}>`, figures));
  }
  return [...textParts(draft, task), { kind: 'text', text: lines.join('\n') }, ...(await changeParts(task, draft))];
}

export async function preview(
  task: StepContext,
  draft: Draft,
  { destination, problems }: { destination: Destination; problems: Problem[] },
  config: Config,
): Promise<View> {
  const t = messages(task.language).drafts;
  const { version, title } = draft.shown;
  const parts = await approvalParts(task, draft, destination, config);
  const all: Problem[] = mayPublish(task.person, draft, config) ? problems : [{ kind: 'not_publisher' }, ...problems];
  if (all.length > 0)
    parts.push({ kind: 'text', text: [`⚠️ ${t.check.warning}`, ...describeProblems(all, t)].join('\n') });
  const has = (kind: Problem['kind']): boolean => problems.some((problem) => problem.kind === kind);
  const own = { draft: draft.number, version, confirmed: draft.confirmations.length };
  const buttons = [
    ...(has('figure') ? [draftButton(t.button.confirm, 'confirm', own)] : []),
    ...(has('link') ? [draftButton(t.button.keepLinks, 'confirm', { ...own, links: true })] : []),
  ];
  if (buttons.length > 0) parts.push({ kind: 'buttons', buttons });
  if (config.publish.secondPerson) parts.push({ kind: 'text', text: t.needsSecond });
  parts.push({ kind: 'note', text: t.howToChange }, ...draftButtons(draft, task.language));
  return { summary: `${t.named(draft.number, version)}: ${title}`, parts };
}

/** What is out comes first: a version approved since may have been refused, and so have reached no reader. */
function comparedWith(draft: Draft): { version: number; as: 'published' | 'approved' | 'first' } | null {
  const { version } = draft.shown;
  const published = livePublications(draft).at(-1) ?? draft.publications.findLast(({ url }) => url !== null);
  if (published) return { version: published.version, as: 'published' };
  const approved = draft.approvals.findLast((approval) => approval.version < version);
  if (approved) return { version: approved.version, as: 'approved' };
  return version > 1 ? { version: 1, as: 'first' } : null;
}

async function changeParts(task: StepContext, draft: Draft): Promise<Part[]> {
  const t = messages(task.language).drafts;
  const earlier = comparedWith(draft);
  if (!earlier) return [{ kind: 'note', text: t.firstVersion }];
  const before = await readDraft(task, draft.number, earlier.version);
  const diff = await diffOf(before.shown.markdown, draft.shown.markdown);
  if (diff === '') return [{ kind: 'note', text: t.sameAs(earlier.version) }];
  const rest = draftButton(t.button.wholeDiff, 'diff', {
    draft: draft.number,
    from: earlier.version,
    to: draft.shown.version,
  });
  return [
    { kind: 'text', text: t.changesSince[earlier.as](earlier.version) },
    { kind: 'code', text: shorten(diff, SHOWN_DIFF_LENGTH) },
    ...(diff.length > SHOWN_DIFF_LENGTH ? [{ kind: 'buttons' as const, buttons: [rest] }] : []),
  ];
}
