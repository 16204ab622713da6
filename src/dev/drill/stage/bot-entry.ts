// The real bot as a child of the drill. It waits at each point until the drill lets it go on.
import { flushCompileCache } from 'node:module';
import { sql } from 'kysely';
import type { Db } from '../../../core/database/schema.ts';
import { ToolHost } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/mcp/tool.ts';
import { defineHook, type Hook, type HookPoint } from '../../../core/types/hook.ts';
import type { HookEvents } from '../../../core/types/hook-events.ts';
import { waitAtMost } from '../../../lib/async/deadline.ts';
import { messageOf } from '../../../lib/errors.ts';
import { reachDirectly } from '../../../lib/proxy/index.ts';
import { type Errand, startErrand } from '../../../main.ts';
import { readSettings } from '../../../wiring/config.ts';
import type { Point } from '../point.ts';
import type { FromBot, ToBot } from './bots.ts';

const HOLD = { turns: 8, ms: 9000 };

const waiting = new Map<number, () => void>();
let asked = 0;
let offsetMs = 0;
let errand: Errand | undefined;

const tell = (message: FromBot): void => void process.send?.(message);

function reach(point: Point): Promise<void> {
  return new Promise((resolve) => {
    waiting.set(++asked, resolve);
    tell({ type: 'point', id: asked, point: { ...point, pid: process.pid } });
  });
}

/** By task. */
const pauses = new Map<string | null, Promise<void>>();

/** A hook has only 10 s, so several take turns at holding a task. */
function pause<On extends HookPoint>(
  on: On,
  side: Point['side'],
  name: (event: Readonly<HookEvents[On]>) => string | null,
): Hook[] {
  return Array.from({ length: HOLD.turns }, (_, turn) =>
    defineHook({
      name: `drill-${on}-${turn}`,
      tier: 'debug',
      on,
      when: (event, { taskId }) => (turn === 0 ? name(event) !== null : pauses.has(taskId)),
      async run(event, { person, taskId }) {
        const point = { person: person.id, kind: 'step', side, name: name(event) ?? '' } as const;
        if (turn === 0)
          pauses.set(
            taskId,
            reach(point).finally(() => pauses.delete(taskId)),
          );
        await waitAtMost(pauses.get(taskId) ?? Promise.resolve(), HOLD.ms);
        return undefined;
      },
    }),
  );
}

const hooks = [
  pause('beforeTask', 'before', ({ workflow }) => `task ${workflow}`),
  pause('beforeStep', 'before', ({ workflow, state }) => `step ${workflow}/${state}`),
  pause('beforeWrite', 'before', ({ tool }) => `effect ${tool}`),
  pause('afterTool', 'after', ({ tool, risk }) => (risk === 'read' ? null : `effect ${tool}`)),
  pause('afterStep', 'after', ({ workflow, state }) => `step ${workflow}/${state}`),
  pause('afterTask', 'after', ({ workflow }) => `task ${workflow}`),
].flat();

/** No proxy can stand before a server in this process, so its writes are witnessed at its door. */
class WitnessedHost extends ToolHost {
  readonly #outside: string[];

  constructor(outside: string[]) {
    super();
    this.#outside = outside;
  }

  override async find(name: string): Promise<Tool | undefined> {
    const tool = await super.find(name);
    if (!tool || tool.risk === 'read' || this.#outside.includes(name.split('.', 1)[0] ?? '')) return tool;
    const send: Tool['send'] = async (args, caller, channel) => {
      const { person, idempotencyKey: key = '' } = caller;
      const point = { person, kind: 'built-in', name: `call ${name}` } as const;
      await reach({ ...point, side: 'before' });
      const result = await tool.send(args, caller, channel);
      tell({ type: 'write', write: { person, tool: name, args, key, idempotent: tool.repeatable } });
      await reach({ ...point, side: 'after' });
      return result;
    };
    return { ...tool, send };
  }
}

const clock = { now: (): Date => new Date(Date.now() + offsetMs) };

async function isBusy(db: Db): Promise<boolean> {
  const { rows } = await sql`
    select from tasks where status in ('queued', 'running')
    union all select from timers where state = 'pending' and due_at <= ${clock.now()}
    union all select from outbox where due_at is not null and sent_version < version
    limit 1`.execute(db);
  return rows.length > 0;
}

async function obey(message: ToBot): Promise<void> {
  switch (message.type) {
    case 'start': {
      offsetMs = message.offsetMs;
      const { slack, ...settings } = { ...readSettings(process.env), ...message.config };
      if (!slack) throw new Error('The drill gave no Slack settings.');
      const host = new WitnessedHost(settings.mcpServers.map(({ name }) => name));
      reachDirectly('127.0.0.1');
      errand = await startErrand({ ...settings, slack }, { hooks, host, clock });
      // It is otherwise written at exit, which a killed bot never reaches.
      flushCompileCache();
      return tell({ type: 'ready' });
    }
    case 'go':
      waiting.get(message.id)?.();
      return void waiting.delete(message.id);
    case 'clock':
      offsetMs = message.offsetMs;
      return;
    case 'busy':
      return tell({ type: 'busy', busy: !errand || (await isBusy(errand.db).catch(() => true)) });
    case 'stop':
      await errand?.stop();
      process.exit(0);
  }
}

process.on('message', (message: ToBot) =>
  obey(message).catch((error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  }),
);
process.on('disconnect', () => process.exit(1));
// Ctrl-C reaches the whole group, and the drill ends its bots itself.
process.on('SIGINT', () => {});
