import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { Pump } from '../../lib/async/pump.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Language } from '../../lib/text/language.ts';
import type { Db } from '../database/schema.ts';
import type { Logger } from '../logger.ts';
import { threadOf } from '../tasks/route.ts';
import type { OutgoingMessage } from '../types/chat.ts';
import type { Route } from '../types/task.ts';
import { textView } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import type { TellAdmins } from './alerts.ts';
import { IN_TROUBLE, noticeId, readTrouble } from './delivery-trouble.ts';
import { describeTrouble } from './describe-trouble.ts';
import { IS_RETRACTED, saveMessages } from './store.ts';

/** Failures that come together share a report. */
const GATHER_MS = 1000;
const EVERY_MS = 60_000;
const BATCH = 500;

/** Five failures take about 4 s, and ten about a minute. */
const TROUBLE = { delayed: 1, stuck: 2, undelivered: 3 };
const LEVEL = sql<number>`case when undelivered_at is not null then ${sql.lit(TROUBLE.undelivered)}
  when failures >= 10 then ${sql.lit(TROUBLE.stuck)} when failures >= 5 then ${sql.lit(TROUBLE.delayed)} else 0 end`;

interface Dependencies {
  db: Db;
  log: Logger;
  tellAdmins: TellAdmins;
  wakeOutbox(): void;
}

interface Troubled extends Pick<OutgoingMessage, 'id' | 'workspace' | 'person' | 'taskId'> {
  level: number;
  error: string;
  fileName: string | null;
  /** The channel that it must go to, if no other place will do. */
  postedTo: string | null;
  awaitedBy: string | null;
  requester: string | null;
  route: Route | null;
  language: Language | null;
  /** The channel that shows it, if it is part of a publication. */
  publishedIn: string | null;
  /** It was to be deleted, or to give way to a notice. */
  isRemoval: boolean | null;
}

/** Tells admins and requesters of messages that have not reached Slack. What is still to tell is in the rows. */
export function startDeliveryReports(deps: Dependencies): { wake(): void; stop(): Promise<void> } {
  const stopping = new AbortController();
  const pump: Pump = new Pump(
    async () => {
      await sleep(GATHER_MS, null, { signal: stopping.signal }).catch(() => {});
      if (!stopping.signal.aborted && (await report(deps)) === BATCH) pump.wake();
    },
    (error) => deps.log.warn({ cause: messageOf(error) }, 'could not report undelivered messages'),
  );
  const timer = setInterval(() => pump.wake(), EVERY_MS).unref();
  return {
    wake: () => pump.wake(),
    stop() {
      clearInterval(timer);
      stopping.abort();
      return pump.stop();
    },
  };
}

async function report({ db, tellAdmins, wakeOutbox }: Dependencies): Promise<number> {
  // A report that fails is not reported in its turn.
  const { rows } = await sql<Troubled>`
    select outbox.id, outbox.workspace, outbox.person, task_id, error, awaited_by, file->>'name' as file_name,
      ${LEVEL} as level, t.person as requester, t.checkpoint->'route' as route,
      coalesce(t.checkpoint->>'language', p.preferences->>'language', p.last_language) as language,
      case when exact then address->>'channel' end as posted_to,
      case when exact and task_id is null then outbox.channel end as published_in,
      ${IS_RETRACTED} or outbox.view#>>'{parts,0,kind}' = 'text' as is_removal
    from outbox left join tasks t on t.id = task_id
      left join people p on (p.workspace, p.id) = (outbox.workspace, outbox.person)
    where ${IN_TROUBLE} and reported < ${LEVEL} and outbox.id not like 'alert.%' and outbox.id not like 'notice.%'
    limit ${BATCH}`.execute(db);
  if (rows.length === 0) return 0;
  // A document's pages share a notice.
  const forAuthors = new Map(rows.flatMap(noticeForAuthor).map((notice) => [notice.id, notice]));
  await saveMessages(db, [...rows.flatMap(noticeFor), ...forAuthors.values()]);
  wakeOutbox();
  if (rows.some(({ level }) => level >= TROUBLE.stuck)) {
    const troubles = await readTrouble(db);
    await tellAdmins('undelivered', (language) =>
      [messages(language).operations.delivery.forAdmins, ...describeTrouble(troubles, language)].join('\n'),
    );
  }
  for (const [level, group] of Map.groupBy(rows, (row) => row.level)) {
    const ids = group.map(({ id }) => id);
    await db.updateTable('outbox').set({ reported: level }).where('id', 'in', ids).execute();
  }
  return rows.length;
}

/** For a file, or a message to somebody else or to another channel, that its task did not wait for. Nothing else would tell the requester. */
function noticeFor(row: Troubled): OutgoingMessage[] {
  const { id, workspace, taskId, requester, route, fileName, postedTo, error } = row;
  const isMissed = fileName !== null || postedTo !== null || row.person !== requester;
  if (!taskId || !requester || !route || !isMissed || row.awaitedBy || /~|\.nudge$/.test(id)) return [];
  const t = messages(row.language ?? 'en').operations.delivery;
  const what = fileName === null ? t.messageTo(postedTo ? `<#${postedTo}>` : `<@${row.person}>`) : t.file(fileName);
  const view = textView(
    row.level === TROUBLE.undelivered
      ? `${t.refused(what)} ${t.cause(error, fileName === null && !postedTo)}`
      : t.delayed(what, error),
  );
  const address = threadOf(taskId, route);
  return [
    { id: noticeId(id), workspace, person: requester, taskId, lane: route.lane, address, urgency: 'reply', view },
  ];
}

/** For a publication that no task waits for, and that could not be replaced, taken down or put back. */
function noticeForAuthor(row: Troubled): OutgoingMessage[] {
  const { workspace, person, publishedIn, error } = row;
  if (!publishedIn || row.awaitedBy || row.level !== TROUBLE.undelivered) return [];
  const t = messages(row.language ?? 'en').operations.delivery;
  const view = textView((row.isRemoval ? t.leftOver : t.notRestored)(`<#${publishedIn}>`, error));
  const id = noticeId(row.id.split('~', 1)[0] ?? '');
  return [{ id, workspace, person, taskId: null, lane: id, address: { kind: 'direct' }, urgency: 'reply', view }];
}
