import { z } from 'zod';
import {
  DRAFT_STATUSES,
  type Draft,
  destinationSchema,
  draftSchema,
  evidenceSchema,
  publicationSchema,
  versionSchema,
} from '../../../../servers/drafts/contract/draft.ts';
import { ToolError } from '../../../core/errors.ts';
import { mayCall, mayRun } from '../../../core/types/access.ts';
import { hasEnded } from '../../../core/types/task.ts';
import { checkText } from '../../../features/drafts/check/index.ts';
import type { Problem } from '../../../features/drafts/check/problem.ts';
import { describeProblems } from '../../../features/drafts/check/wording.ts';
import { destinationFor } from '../../../features/drafts/destination.ts';
import { messages } from '../../../features/drafts/wording.ts';
import type { Language } from '../../../lib/text/language.ts';
import { HttpError } from '../errors.ts';
import { API_ORIGIN } from '../program-request.ts';
import { notFound } from './errors.ts';
import type { Call } from './operation.ts';
import { taskSchema, wholeNumber } from './shapes.ts';
import { showTask } from './show-task.ts';
import { showCause } from './show-view.ts';
import type { TaskRow } from './task-rows.ts';

export const MAX_NUMBER = 2_000_000_000;

export const draftParams = z.strictObject({ number: wholeNumber(1, MAX_NUMBER) });
export const versionNumber = z.int().min(1).max(MAX_NUMBER);

export const draftSummarySchema = z
  .object({
    number: z.int(),
    title: z.string(),
    kind: z.string(),
    status: z.enum(DRAFT_STATUSES),
    latest: z.int().describe('The current version'),
  })
  .meta({ id: 'DraftSummary' });

export const shownDraftSchema = draftSummarySchema
  .extend({
    ...versionSchema.pick({ version: true, markdown: true, cause: true }).shape,
    ...evidenceSchema.pick({ sources: true, metrics: true }).shape,
    author: z.string().describe('Who began the draft'),
    editor: z.string().describe('Who saved this version'),
    destination: destinationSchema.describe('Where Publish would send it'),
    problems: z.array(z.string()).describe('What the publish check finds in this version'),
    confirmations: draftSchema.shape.confirmations,
    publications: z.array(publicationSchema.omit({ place: true })),
  })
  .meta({ id: 'Draft' });

export const draftTaskSchema = z
  .object({ draft: shownDraftSchema, task: taskSchema })
  .describe('The draft as it now stands, and the task that changed it');
export type DraftTask = z.infer<typeof draftTaskSchema>;

/** Reading starts no task, so no hook asks whether the role allows the workflow and the tool that Slack would use. */
export async function requireRights(
  { access, host, who }: Pick<Call, 'access' | 'host' | 'who'>,
  workflow: string,
  tool: string,
): Promise<void> {
  const person = await access.identify({ ...who, origin: API_ORIGIN });
  if (mayRun(person, { name: workflow }) && mayCall(person, host.known(tool) ?? { name: tool })) return;
  throw new HttpError(403, 'not_allowed', 'Your role does not allow drafts here.');
}

/** Through the drafts server, which decides who may open a draft. */
export async function readDraft(call: Call, draft: number, version?: number): Promise<Draft> {
  const { host, who } = call;
  await requireRights(call, 'drafts.open', 'drafts.read');
  const tool = await host.find('drafts.read');
  if (!tool) throw notFound();
  const caller = { ...who, zone: 'UTC', channel: null, traceId: '' };
  const { output } = await tool.send({ draft, version }, caller).catch((error: unknown) => {
    throw error instanceof ToolError && error.code?.startsWith('no_such_') ? notFound() : error;
  });
  return output as Draft;
}

export function problemLines(problems: Problem[], language: Language = 'en'): string[] {
  return describeProblems(problems, messages(language).drafts).map((line) => line.replace(/^• /, ''));
}

export async function showDraft(
  { config }: Pick<Call, 'config'>,
  draft: Draft,
): Promise<z.infer<typeof shownDraftSchema>> {
  const { number, kind, status, latest, author, shown } = draft;
  const { title, version, markdown, cause, evidence } = shown;
  return {
    ...{ number, title, kind, status, latest, version, markdown, cause, author },
    editor: shown.author,
    sources: evidence.sources,
    metrics: evidence.metrics,
    destination: destinationFor(draft.destination, config().publish),
    problems: problemLines(await checkText(draft)),
    confirmations: draft.confirmations,
    publications: draft.publications.map(({ place: _onTheServer, ...publication }) => publication),
  };
}

/** The answer to a change of a draft. A task that did not make the change is an error, so that no caller misses it. */
export async function showDraftTask(call: Call, number: number, task: TaskRow): Promise<DraftTask> {
  const { id: taskId, status, checkpoint } = task;
  if (hasEnded(status) && status !== 'done') {
    const cause = (await showCause(call, checkpoint?.cause)) ?? `The task ended as ${status}.`;
    throw new HttpError(422, status === 'declined' ? 'refused' : `task_${status}`, cause, { taskId });
  }
  return { draft: await showDraft(call, await readDraft(call, number)), task: await showTask(call, task) };
}

export function requireCurrent({ latest }: Draft, version: number): void {
  if (version === latest) return;
  const message = `The current version is ${latest}, not ${version}. Read it before you go on.`;
  throw new HttpError(409, 'not_current', message, { latest });
}
