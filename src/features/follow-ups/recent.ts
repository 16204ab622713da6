import { sql } from 'kysely';
import {
  type Db,
  isThing,
  listSubjectOf,
  RECENT_MS,
  type Request,
  recentTopics,
  type Subject,
  type Utterance,
  undeclared,
} from '../../index.ts';

const MAX_TASKS = 40;

/** Something that a person did or was shown, which words outside any thread may mean. */
export interface Recent {
  about: Subject;
  name: string;
  /** It changed something, and has not been undone. */
  stands: boolean;
  /** It was within the hour. */
  fresh: boolean;
  /** It was in the conversation of the request. */
  here: boolean;
  /** Nothing at all has been asked since. */
  last: boolean;
}

/** Latest first. */
export async function recentSubjects(db: Db, { request, workflows }: Utterance): Promise<Recent[]> {
  const tasks = await recentTopics(db, request, workflows, MAX_TASKS);
  const changes = tasks.flatMap(({ about }) => listSubjectOf(about)?.change ?? []);
  const standing = changes.length > 0 ? await reversible(db, request).where('id', 'in', changes).execute() : [];

  return tasks.flatMap(({ id, status, about, summary, title, risk, origin, touchedAt }, index): Recent[] => {
    const writes = risk !== 'read';
    // Straight after a refusal, "undo" may mean the request that was refused.
    const counts = ['waiting', 'done', 'failed'].includes(status) || (status === 'declined' && index === 0);
    const mayHaveChanged = writes && !origin.timer && counts;
    if (!about && !mayHaveChanged) return [];
    const subject = about ?? undeclared(id);
    const recent = {
      about: subject,
      name: (isThing(subject) && subject.name) || (summary ?? title ?? ''),
      stands: isThing(subject) ? writes : standing.some((change) => change.id === subject.change),
      fresh: Date.parse(request.receivedAt) - touchedAt.getTime() <= RECENT_MS,
      here: request.origin.direct ? origin.direct : origin.channel === request.origin.channel,
      last: index === 0,
    };
    return [recent];
  });
}

/** What `/todo undo` would reverse. An agent or another program may have made it, with no receipt. */
export async function lastTodoChange(
  db: Db,
  request: Request,
  list: string | null,
): Promise<{ id: string; titles: string[] } | undefined> {
  return reversible(db, request)
    .select(sql<string[]>`jsonb_path_query_array(result, '$.todos[0 to 2].title')`.as('titles'))
    .where('list', '=', list ?? request.person)
    .orderBy('revision', 'desc')
    .limit(1)
    .executeTakeFirst();
}

function reversible(db: Db, { workspace, person }: Request) {
  return db
    .selectFrom('todoChanges')
    .select('id')
    .where('workspace', '=', workspace)
    .where('person', '=', person)
    .where('reversal', 'is not', null)
    .where('undone', '=', false);
}
