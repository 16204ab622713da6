import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Db } from '../../core/database/schema.ts';
import { spentOnTask } from '../../core/models/cost.ts';
import { findTask } from '../../core/tasks/store/find.ts';
import { APPROVE, type Ask, REJECT } from '../../core/types/ask.ts';
import { hasEnded, type TaskRecord } from '../../core/types/task.ts';
import type { Observed, Scenario } from '../../dev/evals/scenarios.ts';
import { judge, type Verdict } from '../../dev/evals/tasks.ts';
import type { Sandbox } from '../../dev/sandbox/index.ts';

const POLL_MS = 100;
/** The task's own caps end it sooner. */
const PATIENCE_MS = 30 * 60_000;

export interface Stage {
  slack: Sandbox;
  db: Db;
  folder: string;
  site: string;
}

let people = 0;

/** Plays a new person who says one thing, and answers whatever Errand asks until the task ends. */
export async function play({ slack, db, folder, site }: Stage, scenario: Scenario): Promise<Verdict> {
  const user = `U0EVAL${++people}`;
  slack.addPerson({ id: user, name: `person${people}`, tz: 'UTC', locale: 'en-US' });
  const channel = slack.dmChannel(user);
  const { ts } = await slack.say({ user, channel, text: scenario.says.replace('{site}', site) });
  const firstTask = async (): Promise<TaskRecord> => {
    const task = await findTask(db, { person: user, oldestFirst: true });
    if (!task) throw new Error('The request was not saved.');
    return task;
  };
  const asked = new Map<string, Observed['asked'][number]>();

  /** False while the question has not reached the thread. */
  async function respond({ id, kind, question }: Ask): Promise<boolean> {
    const shown = slack
      .messages({ channel, fromBot: true })
      .find(({ blocks }) => JSON.stringify(blocks ?? []).includes(id));
    if (!shown) return false;
    const wanted = kind === 'approval' && scenario.approves ? APPROVE : REJECT;
    const choice = question.choices.find(({ value }) => value === wanted) ?? question.choices.at(-1);
    if (question.acceptsText)
      await slack.say({ user, channel, threadTs: ts, text: scenario.replies ?? 'Use your judgement.' });
    else await slack.click({ user, message: shown, label: choice?.label ?? '' });
    return true;
  }

  let task = await firstTask();
  for (const deadline = Date.now() + PATIENCE_MS; !hasEnded(task.status) && Date.now() < deadline; ) {
    const pending = db.selectFrom('asks').selectAll().where('taskId', '=', task.id).where('status', '=', 'pending');
    const ask = await pending.executeTakeFirst();
    if (ask && !asked.has(ask.id) && (await respond(ask)))
      asked.set(ask.id, ask.kind === 'approval' ? 'approval' : 'question');
    await sleep(POLL_MS);
    task = await firstTask();
  }

  const { id, status, checkpoint } = task;
  const toolsIn = async (table: 'toolCalls' | 'effects'): Promise<string[]> => {
    const rows = db.selectFrom(table).select('tool').where('taskId', '=', id).where('status', '=', 'done');
    return (await rows.orderBy('id').execute()).map(({ tool }) => tool);
  };
  const todos = await db.selectFrom('todos').select('todo').where('list', '=', user).execute();
  const said = checkpoint?.result?.view.parts.flatMap((part) => ('text' in part ? part.text : [])).join('\n');
  const seen: Observed = {
    status,
    answer: said ?? checkpoint?.cause ?? '',
    called: await toolsIn('toolCalls'),
    wrote: await toolsIn('effects'),
    asked: [...asked.values()],
    todos: todos.map(({ todo }) => todo),
    file: (path) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : null),
  };
  return judge(scenario, seen, await spentOnTask(db, slack.teamId, id));
}
