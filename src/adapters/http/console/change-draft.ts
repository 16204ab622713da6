import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Saved } from '../../../../servers/drafts/contract/tools.ts';
import type { DraftSaved } from '../../../console/contract.ts';
import type { Db } from '../../../core/database/schema.ts';
import type { Intake } from '../../../core/tasks/intake.ts';
import { effectsOf } from '../../../core/tasks/store/changes.ts';
import { findTask } from '../../../core/tasks/store/find.ts';
import type { Identity } from '../../../core/types/request.ts';
import { HttpError } from '../errors.ts';
import { submitForProgram } from '../program-request.ts';
import { wordingFor } from './names.ts';

const WAIT_MS = 20_000;
const POLL_MS = 50;

const version = z.int32().positive();

export const DRAFT_CHANGES = {
  edit: { workflow: 'drafts.edit', tool: 'drafts.edit', schema: z.object({ base: version, markdown: z.string() }) },
  restore: { workflow: 'drafts.rollback', tool: 'drafts.roll_back', schema: z.object({ version }) },
  resolve: { workflow: 'drafts.resolve', tool: 'drafts.resolve', schema: z.object({ conflict: z.string().max(300) }) },
};

/** Runs the workflow that Slack's button runs, so merging, the hooks and the voiding of approvals are the same. */
export async function changeDraft(
  db: Db,
  intake: Intake,
  who: Identity,
  { workflow, tool, input }: { workflow: string; tool: string; input: object },
): Promise<DraftSaved> {
  const key = await submitForProgram(db, intake, who, { kind: 'run', workflow, input });
  const { conflict, ...saved } = await savedBy(db, who, key, tool);
  if (!conflict) return { ...saved, conflict };
  const { nameOf } = await wordingFor(db, who.workspace, conflict.with);
  return { ...saved, conflict: { ...conflict, with: nameOf(conflict.with) } };
}

/** Read from the ledger: the task itself may go on to wait for the draft's approval. */
async function savedBy(db: Db, { workspace }: Identity, requestKey: string, tool: string): Promise<Saved> {
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const task = await findTask(db, { workspace, requestKey });
    if (!task) throw new Error('The request was not saved.');
    const { id, status, checkpoint } = task;
    const saved = (await effectsOf(db, id)).find((effect) => effect.tool === tool && effect.status === 'done');
    if (saved?.result?.output) return saved.result.output as Saved;
    if (status === 'waiting') break;
    if (status === 'queued' || status === 'running') continue;
    throw new HttpError(
      422,
      'not_saved',
      checkpoint?.cause ?? checkpoint?.result?.view.summary ?? 'Nothing was saved.',
    );
  }
  throw new HttpError(409, 'pending', 'The change is on record, but not yet made. Its task says what it waits for.');
}
