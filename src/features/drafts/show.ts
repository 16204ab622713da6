import {
  type Audience,
  type Button,
  DOT,
  defineWorkflow,
  formatDue,
  type Part,
  Refusal,
  type Result,
  receiptOnDelivery,
  type Sent,
  type StepContext,
  shorten,
  type Workflow,
} from '../../index.ts';
import { OverBudget } from '../../lib/async/in-thread.ts';
import type { ExportFormat } from '../../lib/markdown/export/index.ts';
import { nameCharacters } from '../../lib/text/name-characters.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { attach, fileStem } from './attach.ts';
import { draftButton } from './buttons.ts';
import { callDrafts, readDraft } from './call.ts';
import { SHOWN_LENGTH } from './preview.ts';
import { diffOf } from './store/diff.ts';
import { localized, type Messages, messages } from './wording.ts';

const PAGE_SIZE = 15;

function showing<Input>(
  { name, title, audience = 'origin' }: { name: string; title: keyof Messages['drafts']['title']; audience?: Audience },
  draw: (task: StepContext, input: Input) => Promise<Result | string | Sent>,
): Workflow {
  const label = localized((t) => t.drafts.title[title]);
  return defineWorkflow<{ show: Input; send: Sent }>({
    name,
    version: 1,
    title: label,
    audience,
    risk: 'read',
    tools: ['drafts.list', 'drafts.read', 'drafts.history'],
    start: 'show',
    states: {
      show: {
        label,
        async run(task, input) {
          const drawn = await draw(task, input);
          return typeof drawn === 'object' && 'receipt' in drawn ? { next: 'send', data: drawn } : { done: drawn };
        },
      },
      send: receiptOnDelivery,
    },
  });
}

function when(task: StepContext, time: string): string {
  return formatDue(time, { zone: task.person.zone, language: task.language, now: task.now });
}

async function list(
  task: StepContext,
  { offset = 0, misread }: { offset?: number; misread?: boolean },
): Promise<Result | string> {
  const { drafts: t, button } = messages(task.language);
  if (misread) throw new Refusal(t.usage);
  const { drafts, more } = await callDrafts(task, 'drafts.list', { offset, limit: PAGE_SIZE });
  if (drafts.length === 0) return t.none;
  const items = drafts.map(
    ({ number, title, latest, status, updatedAt }): Part => ({
      kind: 'item',
      title,
      detail: [t.named(number, latest), t.status[status], when(task, updatedAt)].join(DOT),
      buttons: [draftButton(t.button.open, 'open', { draft: number })],
    }),
  );
  const turn = (label: string, to: number): Button => ({
    label,
    action: { kind: 'run', name: 'drafts', input: { offset: to } },
  });
  const buttons = [
    ...(offset > 0 ? [turn(button.previous, offset - PAGE_SIZE)] : []),
    ...(more ? [turn(button.next, offset + PAGE_SIZE)] : []),
  ];
  const parts: Part[] = [{ kind: 'text', text: t.title.list, strong: true }, ...items, { kind: 'buttons', buttons }];
  return { view: { summary: t.title.list, parts }, output: { drafts, more } };
}

async function versions(task: StepContext, { draft }: { draft: number }): Promise<Result> {
  const t = messages(task.language).drafts;
  const { latest } = await readDraft(task, draft);
  const all = (await callDrafts(task, 'drafts.history', { draft })).versions;
  const items = all.slice(-PAGE_SIZE * 2).map(
    ({ version, author, cause, createdAt }): Part => ({
      kind: 'item',
      title: t.version(version),
      detail: [t.cause[cause], `<@${author}>`, when(task, createdAt)].join(DOT),
      buttons: version < latest ? [draftButton(t.button.rollBack, 'rollback', { draft, version })] : [],
    }),
  );
  return { view: { summary: t.named(draft, latest), parts: items.reverse() }, output: { versions: all } };
}

async function diff(task: StepContext, input: { draft: number; from?: number; to?: number }): Promise<Result | string> {
  const t = messages(task.language).drafts;
  const after = (await readDraft(task, input.draft, input.to)).shown;
  const from = input.from ?? after.version - 1;
  if (from < 1) throw new Refusal(t.noEarlierVersion);
  const text = await diffOf((await readDraft(task, input.draft, from)).shown.markdown, after.markdown);
  if (text === '') return t.sameAs(from);
  if (text.length > SHOWN_LENGTH) attach(task, fileStem(after.title, after.version), 'diff', text);
  const summary = t.diffBetween(input.draft, from, after.version);
  const parts: Part[] = [
    { kind: 'text', text: summary, strong: true },
    { kind: 'code', text: shorten(text, SHOWN_LENGTH) },
  ];
  return { view: { summary, parts } };
}

async function exportFile(
  task: StepContext,
  { draft, format }: { draft: number; format: ExportFormat },
): Promise<string | Sent> {
  const { title, markdown, version } = (await readDraft(task, draft)).shown;
  const { exportDocument, MissingCharacters } = await import('../../lib/markdown/export/index.ts');
  const t = messages(task.language).drafts;
  const document = { title: hideSecrets(title), markdown: hideSecrets(markdown) };
  const { file } = await exportDocument(document, format).catch((error: unknown) => {
    if (error instanceof MissingCharacters)
      throw new Refusal(t.missingFromPdf(nameCharacters(error.characters), draft));
    throw error instanceof OverBudget ? new Refusal(t.tooIntricate) : error;
  });
  const { name, message } = attach(task, fileStem(title, version), format, file);
  const receipt = t.exported(draft, version, name);
  // A program fetches the file from the API, whatever Slack makes of it.
  return task.origin.via === 'api' ? receipt : { message, receipt };
}

export const showWorkflows: Workflow[] = [
  showing({ name: 'drafts', title: 'list', audience: 'private' }, list),
  showing({ name: 'drafts.versions', title: 'history' }, versions),
  showing({ name: 'drafts.diff', title: 'diff' }, diff),
  showing({ name: 'drafts.export', title: 'export' }, exportFile),
];
