import type { Context } from 'hono';
import { z } from 'zod';
import { confirmationsOf } from '../../../../servers/drafts/contract/tables.ts';
import type { DraftCheck, DraftStep } from '../../../console/contract.ts';
import type { Identity } from '../../../core/types/request.ts';
import { checkText, mayPublish } from '../../../features/drafts/check/index.ts';
import { MAX_NAMED_PROBLEMS } from '../../../features/drafts/check/wording.ts';
import { destinationFor } from '../../../features/drafts/destination.ts';
import { type ListedDraft, publishSettingsOf, textOf } from '../../../features/drafts/store/browse.ts';
import type { ApiDependencies } from '../api/caller.ts';
import { confirmFigures, publishDraft } from '../api/drafts.ts';
import type { Call, Operation } from '../api/operation.ts';
import { type DraftTask, problemLines } from '../api/show-draft.ts';
import { checked, notFound } from './errors.ts';
import { wordingFor } from './names.ts';

export const DRAFT_STEPS = { confirm: confirmFigures, publish: publishDraft };

/** What the publish check finds in the current version, in the words of the preview in Slack. */
export async function checkDraft(
  { db, config, access, tasks }: ApiDependencies,
  who: Identity,
  draft: ListedDraft,
): Promise<DraftCheck> {
  const key = { workspace: who.workspace, draft: draft.number };
  const [shown, { requiredSections, destination: asked }, confirmations, { language }, person] = await Promise.all([
    textOf(db, key, draft.latest),
    publishSettingsOf(db, key),
    confirmationsOf(db, { ...key, version: draft.latest }),
    tasks.people.load(who),
    access.identify(who),
  ]);
  if (!shown) throw notFound('version');
  const problems = await checkText({ shown, requiredSections, confirmations });
  const named = problems.slice(0, MAX_NAMED_PROBLEMS).map(({ kind }) => kind);
  const { nameOf } = await wordingFor(db, who.workspace, confirmations);
  return {
    problems: problemLines(problems, language),
    hasFigures: named.includes('figure'),
    hasLinks: named.includes('link'),
    confirmations: confirmations.map(({ figure, person }) => ({ figure, person: nameOf(person) })),
    mayPublish: mayPublish(person, draft, config()),
    destination: destinationFor(asked, config().publish),
  };
}

/** Runs the API's own operation, so the console has no way of its own to publish. */
export async function takeStep(
  deps: ApiDependencies,
  c: Pick<Context, 'header' | 'req'>,
  operation: Operation,
  { who, number, body }: { who: Identity; number: number; body: unknown },
): Promise<DraftStep> {
  const call: Call = {
    ...deps,
    who,
    scopes: ['read', 'ask', 'publish'],
    expiresAt: null,
    idempotencyKey: undefined,
    signal: c.req.raw.signal,
    setHeader: c.header,
  };
  const given = { params: { number }, query: {}, body: checked(operation.body ?? z.unknown(), body) };
  const { task } = (await operation.run(call, given)) as DraftTask;
  return { task: task.id, done: task.status === 'done' };
}
