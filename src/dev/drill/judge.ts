import type { Finding } from './counts.ts';
import type { Play } from './play.ts';
import type { Write } from './point.ts';
import { isUnderWay, outboxIdOf, type Seen } from './reflexes.ts';

/** What went wrong in a finished run, going only by what Slack holds and what the tool servers did. */
export function judge(play: Play): Finding[] {
  const shown = play.dm.sees();
  play.receipts.look();
  const untrue = play.receipts.untrue.map((what): Finding => ({ count: 'untrue', what }));
  return [
    ...unfinished(play, shown),
    ...wrongWrites(play),
    ...doubles(play, shown),
    ...untrue,
    ...(play.operator?.findings() ?? []),
  ];
}

/** How many times each tool changed something. */
export function effectsOf(writes: Write[]): Map<string, number> {
  const byTool = [...Map.groupBy(writes, ({ tool }) => tool)];
  const distinct = (made: Write[]): number => new Set(made.map((write) => (write.idempotent ? write.key : write))).size;
  return new Map(byTool.map(([tool, made]) => [tool, distinct(made)]));
}

function unfinished({ dm, player, target, writes, operator }: Play, shown: Seen[]): Finding[] {
  const open = shown.find(isUnderWay);
  if (open) return [{ count: 'stuck', what: player.gaveUp ?? `a message still offers ${open.buttons.join(', ')}` }];
  const busy = dm.stillBusy();
  if (busy) return [{ count: 'stuck', what: player.gaveUp ?? busy }];
  if (player.gaveUp) return [{ count: 'lost', what: player.gaveUp }];
  const [missing] = operator?.log.left ?? [];
  if (missing) return [{ count: 'lost', what: `${missing.label} never ran` }];
  const effects = effectsOf(writes);
  return target.scenario.writes
    .filter(({ tool, times }) => (effects.get(tool) ?? 0) < times)
    .map(({ tool, times }) => ({ count: 'lost', what: `${tool} ran ${effects.get(tool) ?? 0} of ${times} times` }));
}

function wrongWrites({ target, writes }: Play): Finding[] {
  return [...effectsOf(writes)].flatMap(([tool, made]): Finding[] => {
    const expected = target.scenario.writes.find((write) => write.tool === tool);
    // A rehearsal is what sets the number for a tool that the scenario does not list.
    const { times, approval } = expected ?? { times: target.aim ? 0 : made, approval: undefined };
    if (approval && writes.some((write) => write.tool === tool && !write.pressed.includes(approval))) {
      return [{ count: 'unapproved', what: `${tool} ran though nobody had pressed ${approval}` }];
    }
    return made > times ? [{ count: 'repeated', what: `${tool} ran ${made} times, not ${times}` }] : [];
  });
}

/** An ephemeral is left out: after an uncertain send, Errand repeats it in the DM on purpose. */
function doubles({ dm, target }: Play, shown: Seen[]): Finding[] {
  const lasting = shown.filter(({ message }) => !message.ephemeralTo);
  const identity = ({ message }: Seen): unknown => outboxIdOf(message) ?? message.files?.[0]?.name;
  const copies = [...Map.groupBy(lasting, identity)].filter(([id, group]) => id !== undefined && group.length > 1);
  const problems = copies.map(([, group]) => `${group.length} copies of “${group[0]?.text.split('\n', 1)[0]}”`);
  const { script } = target.scenario;
  for (const [see, lines] of Map.groupBy(script, (line) => line.see)) {
    const times = Math.max(...lines.map((line) => line.times));
    const found = see && copies.length === 0 ? dm.matching(see, lasting).length : 0;
    if (found > times) problems.push(`${found} messages match /${see}/, not ${times}`);
  }
  return problems.map((what) => ({ count: 'doubled', what }));
}
