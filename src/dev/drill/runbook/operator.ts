import { APPROVE } from '../../../core/types/ask.ts';
import { messages } from '../../../core/wording/index.ts';
import type { Conversation } from '../conversation.ts';
import type { Finding } from '../counts.ts';
import type { Guide, Move } from '../player.ts';
import { asksForRepeat, isEndingNotice, isUnconfirmed, type Seen, version } from '../reflexes.ts';
import { CallLog } from './call-log.ts';
import { falseClaimIn } from './claims.ts';
import type { RunbookRun } from './course.ts';

const { button, ask } = messages('en');
/** Approvers are shared, so without a pause each lost click would have every run press again. */
const PRESS_AGAIN_MS = 10_000;

/** Plays the requester and the approvers of one run, by what their messages show. */
export class Operator implements Guide {
  readonly log: CallLog;
  readonly #run: RunbookRun;
  readonly #dm: Conversation;
  /** The ids of the runbook's own asks, in the order in which they came. */
  readonly #asks: string[] = [];
  /** By an ask's id, or the version of a card: who has pressed, when, and how many clicks they had lost by then. */
  readonly #presses = new Map<string, Map<string, { at: number; lost: number }>>();
  readonly #read = new Set<string>();
  #untrue: string | undefined;

  constructor(run: RunbookRun, dm: Conversation) {
    this.#run = run;
    this.#dm = dm;
    this.log = new CallLog(run.calls, run.questions, dm.person);
  }

  nextMove(own: Seen[]): Move | undefined {
    const { person } = this.#dm;
    const { everyone } = this.#run.team;
    // Each run begins with another approver, so that all of them get to decide.
    const first = Number(person.replace(/\D/g, '')) % everyone.length;
    const sent = [...everyone.slice(first), ...everyone.slice(0, first)].flatMap((by) =>
      this.#dm.sentTo(by).map((shown) => ({ shown, by })),
    );
    const cards = own.filter((shown) => !isEndingNotice(shown)).map((shown) => ({ shown, by: person }));
    for (const { shown, by } of [...cards, ...sent]) {
      const move = this.#moveOn(shown, by);
      if (move) return move;
    }
    return undefined;
  }

  #moveOn(shown: Seen, by: string): Move | undefined {
    const actions = actionsOf(shown);
    const askId = actions.find(({ id }) => /^(?:answer|fill):/.test(id))?.value;
    const key = askId ?? version(shown);
    const presses = this.#presses.get(key) ?? new Map<string, { at: number; lost: number }>();
    const offers = (id: string): boolean => actions.some((action) => action.id === id);
    const move = (label: string, isTrouble: boolean, note = (): void => {}, fill?: Move['fill']): Move => ({
      ...{ shown, label, by, fill, isTrouble },
      onPress: () => {
        this.#presses.set(key, presses.set(by, { at: Date.now(), lost: this.#lostClicksOf(by) }));
        note();
      },
    });

    const pressed = presses.get(by);
    if (pressed) {
      const isOverdue = by !== this.#dm.person && Date.now() - pressed.at > PRESS_AGAIN_MS;
      const mayBeLost = isOverdue && this.#lostClicksOf(by) > pressed.lost;
      return mayBeLost && !shown.text.includes(`(${presses.size} of `) ? move(button.approve, true) : undefined;
    }
    if (offers('retry')) {
      const { remedy } = this.log;
      if (!remedy) return move(button.retry, true, () => this.log.retried());
      if (remedy === button.retry) return move(remedy, false, () => this.log.retried({ mended: true }));
      return shown.buttons.includes(remedy) ? move(remedy, false, () => this.log.abandoned()) : undefined;
    }
    if (!askId) return undefined;
    if (offers('answer:happened')) {
      const latest = this.log.latestSuccess;
      const happened = latest !== undefined && shown.text.includes(ask.unknownOutcome(latest.label));
      // "It happened" leaves no result, so a step whose result is needed has to be made again.
      if (happened && !latest.resultIsRead) return move(button.itHappened, true);
      return move(button.retry, true, () => this.log.retried({ knowingly: happened }));
    }
    if (shown.text.includes(ask.stale('\n').split('\n')[0] ?? '')) return move(button.approve, true);

    const isOfTool = this.#run.calls.some(({ tool }) => shown.text.includes(ask.runTool(tool)));
    if (!isOfTool && !this.#asks.includes(askId)) this.#asks.push(askId);
    const question = isOfTool ? undefined : this.#run.questions[this.#asks.indexOf(askId)];
    const note = (): void => this.log.answered(by, question);
    if (!isOfTool && !question) return undefined;
    if (question && 'press' in question) return move(question.press, false, note, question.fill);
    // Each waits to see the approval before theirs counted, or a run that starts on too few would go unnoticed.
    const isTheirTurn = presses.size === 0 || shown.text.includes(`(${presses.size} of `);
    return offers(`answer:${APPROVE}`) && isTheirTurn ? move(button.approve, false, note) : undefined;
  }

  /** Word that a click was not saved names no run, so an approver presses again wherever theirs does not show. */
  #lostClicksOf(approver: string): number {
    return this.#dm.inboxOf(approver).filter((each) => asksForRepeat(each) || isUnconfirmed(each)).length;
  }

  /** The latest that each approver was told about a click. It may be about another run's. */
  toldToApprovers(): string[] {
    return this.#run.team.everyone.flatMap((by) => {
      const told = this.#dm.inboxOf(by).findLast(({ message }) => message.ephemeralTo);
      return told ? `To ${by}: ${told.text}` : [];
    });
  }

  /** Holds each text to the log at the moment that it first shows. */
  look(): void {
    for (const { text } of this.#dm.sees()) {
      if (this.#read.has(text) || !text.startsWith(this.#dm.id)) continue;
      this.#read.add(text);
      this.#untrue ??= falseClaimIn(text, this.#run.calls, this.log.succeeded);
    }
  }

  findings(): Finding[] {
    this.look();
    return [...this.log.findings, ...(this.#untrue ? [{ count: 'untrue', what: this.#untrue } as const] : [])];
  }
}

/** By id and not by label, since a runbook's own choices may be called anything. */
function actionsOf({ message }: Seen): { id: string; value: string | undefined }[] {
  const controls = (message.blocks ?? []).flatMap((block) => (block.type === 'actions' ? block.elements : []));
  return controls.flatMap((one) => (one.type === 'button' ? { id: one.action_id ?? '', value: one.value } : []));
}
