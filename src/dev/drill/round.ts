import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Conversation } from './conversation.ts';
import type { Finding } from './counts.ts';
import { Director } from './director.ts';
import { effectsOf, judge } from './judge.ts';
import { Play, type Spot, type Target } from './play.ts';
import type { Surroundings } from './player.ts';
import type { ScriptFor } from './stage/scripted-model.ts';
import { openStage, type Stage } from './stage/stage.ts';
import type { Template } from './stage/template.ts';

const SETTLE_POLL_MS = 500;
/** Time for a call that was left to arrive late, and for a woken replica's last acts. */
const QUIET_MS = 2000;

export interface RoundOptions {
  postgres: string | undefined;
  /** How long a person waits for anything, once the faults have stopped. */
  patienceMs: number;
  template: Template;
  signal: AbortSignal;
  log(text: string): void;
}

/** What became of one run. */
export interface Outcome {
  target: Target;
  struck: boolean;
  troubled: boolean;
  findings: Finding[];
  spots: Spot[];
  effects: Map<string, number>;
  /** Errand's messages to the person. */
  transcript: string[];
}

/** Plays the targets at once on a fresh stage, each as another person. Their scenarios must share one config. */
export async function playRound(targets: Target[], options: RoundOptions, onPlayed: () => void): Promise<Outcome[]> {
  const [first] = targets;
  if (!first) return [];
  const over = new AbortController();
  const signal = AbortSignal.any([options.signal, over.signal]);
  setMaxListeners(0, signal);
  const director = new Director();
  const scriptFor: ScriptFor = (prompt) => {
    const play = [...director.plays.values()].find(({ dm }) => prompt.includes(dm.id));
    return play && { person: play.dm.person, id: play.dm.id, rules: play.target.scenario.model };
  };
  const stage = await openStage({
    ...options,
    config: first.scenario.config,
    standIns: first.scenario.standIns ?? [],
    witness: director,
    scriptFor: targets.some(({ scenario }) => scenario.model.length > 0) ? scriptFor : null,
    onFailure: (error) => over.abort(error),
  });
  // A bot that is still starting would otherwise be waited for.
  signal.addEventListener('abort', () => void stage.killBots());
  try {
    signal.throwIfAborted();
    await options.template.startOn(stage);
    await first.scenario.runbook?.team.join(stage.slack, options.patienceMs, signal);
    const around: Surroundings = {
      signal,
      witness: director,
      patienceMs: options.patienceMs,
      calmMs: () => director.calmMs(),
      passTime: (line) => director.passTime(line),
    };
    const plays = targets.map(
      (target, index) => new Play(target, new Conversation(stage, index + 1, target.scenario), around),
    );
    for (const play of plays) director.plays.set(play.dm.person, play);
    await director.direct(
      stage,
      signal,
      ({ player, target }) => void player.play(target.scenario.script).then(onPlayed),
    );
    await settle(stage, plays, options.patienceMs, signal);
    return plays.map(outcomeOf);
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    over.abort();
    await stage.close();
  }
}

/** A second copy may still be on its way, or about to be deleted. The bot's own word only says when to count. */
async function settle(stage: Stage, plays: Play[], patienceMs: number, signal: AbortSignal): Promise<void> {
  const finished = plays.filter(({ player }) => !player.gaveUp);
  const mayMend = (play: Play): boolean => judge(play).some(({ count }) => count === 'doubled' || count === 'stuck');
  const deadline = Date.now() + patienceMs;
  for (let quietSince = Date.now(); Date.now() - quietSince < QUIET_MS && Date.now() < deadline; ) {
    await sleep(SETTLE_POLL_MS, undefined, { signal });
    if ((await stage.awake()[0]?.isBusy()) || finished.some(mayMend)) quietSince = Date.now();
  }
}

function outcomeOf(play: Play): Outcome {
  const { target, dm, player, spots, operator } = play;
  return {
    target,
    spots,
    struck: play.fault === 'struck',
    troubled: player.troubles > 0,
    findings: judge(play),
    effects: effectsOf(play.writes),
    transcript: [...dm.sees().map(({ text }) => text), ...(operator?.toldToApprovers() ?? [])],
  };
}
