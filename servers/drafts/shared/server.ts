import type { z } from 'zod';
import type { Config } from '../../../src/core/config/config-file.ts';
import type { Db } from '../../../src/core/database/schema.ts';
import { transact } from '../../../src/core/database/transaction.ts';
import type { Policy } from '../../../src/core/tools/mcp/tool.ts';
import type { Chat } from '../../../src/core/types/chat.ts';
import type { Caller } from '../../../src/core/types/tool.ts';
import { ToolRefusal } from '../../../src/lib/errors.ts';
import { newId } from '../../../src/lib/ids.ts';
import { createMcpServer, type McpServer, serveTool } from '../../common/mcp-server.ts';
import type { DraftVersion } from '../contract/draft.ts';
import type { DraftsTable } from '../contract/tables.ts';
import {
  DRAFT_PROBLEMS,
  DRAFT_TOOLS,
  type DraftArguments,
  type DraftOutput,
  type DraftProblem,
  type DraftToolName,
} from '../contract/tools.ts';

/** One call that reads or changes a draft's rows. */
export interface DraftCall {
  db: Db;
  chat: Chat;
  caller: Caller;
  /** The same for a repeat of the call. */
  key: string;
  now: Date;
}

type Handlers<Server extends string> = {
  [Name in DraftToolName as Name extends `${Server}.${infer Tool}` ? Tool : never]: (
    call: DraftCall,
    args: DraftArguments<Name>,
  ) => Promise<DraftOutput<Name>>;
};

export function refuse(problem: DraftProblem): never {
  throw new ToolRefusal(problem, DRAFT_PROBLEMS[problem]);
}

interface DraftNeeds {
  db: Db;
  chat: Chat;
  now(): Date;
}

export function draftCall({ db, chat, now }: DraftNeeds, caller: Caller | null): DraftCall {
  if (!caller) refuse('no_such_draft');
  const key = `${caller.workspace}:${caller.person}:${caller.idempotencyKey ?? newId()}`;
  return { db, chat, caller, key, now: now() };
}

export function draftServer<Server extends 'drafts' | 'publish'>(
  name: Server,
  needs: DraftNeeds,
  handlers: Handlers<Server>,
): McpServer {
  const server = createMcpServer(name);
  for (const [tool, handler] of Object.entries(handlers)) {
    const handle = handler as (call: DraftCall, args: unknown) => Promise<Record<string, unknown>>;
    serveTool<z.ZodObject, z.ZodObject>(server, tool, {
      ...DRAFT_TOOLS[`${name}.${tool}` as DraftToolName],
      idempotent: true,
      run: (args, caller) => handle(draftCall(needs, caller), args),
    });
  }
  return server;
}

function draftRow(db: Db, workspace: string, number: number) {
  return db.selectFrom('drafts').selectAll().where('workspace', '=', workspace).where('number', '=', number);
}

/** A draft that is not open to the caller looks like one that does not exist. */
export async function openDraft({ db, chat, caller }: DraftCall, number: number): Promise<DraftsTable> {
  const draft = await draftRow(db, caller.workspace, number).executeTakeFirst();
  if (!draft) refuse('no_such_draft');
  if (draft.author === caller.person) return draft;
  const { channel } = draft;
  const member = channel !== null && (channel === caller.channel || (await chat.isMember(caller.person, channel)));
  return member ? draft : refuse('no_such_draft');
}

/** Runs `work` in a transaction, with the draft's row locked. */
export async function withDraft<T>(
  call: DraftCall,
  number: number,
  work: (trx: Db, draft: DraftsTable) => Promise<T>,
): Promise<T> {
  // Before the transaction, since it may ask Slack.
  const { workspace } = await openDraft(call, number);
  return transact(call.db, async (trx) =>
    work(trx, await draftRow(trx, workspace, number).forUpdate().executeTakeFirstOrThrow()),
  );
}

export function updateDraft(db: Db, { workspace, number }: DraftsTable) {
  return db.updateTable('drafts').where('workspace', '=', workspace).where('number', '=', number);
}

export async function versionOf(db: Db, { workspace, number }: DraftsTable, version: number): Promise<DraftVersion> {
  const found = await db
    .selectFrom('draftVersions')
    .select(['version', 'title', 'markdown', 'author', 'cause', 'evidence'])
    .where((where) => where.and({ workspace, draft: number, version }))
    .executeTakeFirst();
  return found ?? refuse('no_such_version');
}

export function publicationsOf(db: Db, { workspace, number }: DraftsTable) {
  return db
    .selectFrom('publications')
    .select(['id', 'version', 'destination', 'status', 'url', 'place', 'publisher', 'approvedBy'])
    .where((where) => where.and({ workspace, draft: number }))
    .orderBy('createdAt')
    .execute();
}

/** For a server that puts drafts out, and takes them back. */
export function publishingPolicy({ publish: { secondPerson } }: Config): Pick<Policy, 'publishes' | 'secondPeople'> {
  const named = Array.isArray(secondPerson) ? secondPerson : null;
  return { publishes: ['publish', 'withdraw'], secondPeople: { publish: named } };
}
