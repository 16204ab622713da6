import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Finding } from '../counts.ts';
import type { Call } from '../point.ts';
import type { ExpectedCall, Question } from './course.ts';
import type { Quorum } from './team.ts';

const DONE: CallToolResult = { content: [{ type: 'text', text: 'ok' }] };

/** The stand-ins' record of one run. It answers each call, and judges it by what had been done and pressed by then. */
export class CallLog {
  readonly succeeded: ExpectedCall[] = [];
  readonly findings: Finding[] = [];
  readonly #calls: ExpectedCall[];
  readonly #questions: Question[];
  readonly #requester: string;
  /** Who has answered each question of the runbook, and each approval that a tool asked for. */
  readonly #answers = new Map<Question | ExpectedCall | undefined, string[]>();
  #at = 0;
  /** The latest call, if it succeeded. */
  #last: { call: ExpectedCall; key: string; mayRepeat: boolean } | null = null;
  /** Of the call that is due: whether it has failed at all, how often since the last Retry, and whether it still will. */
  #due = { hasFailed: false, tries: 0, isMended: false };

  constructor(calls: ExpectedCall[], questions: Question[], requester: string) {
    this.#calls = calls;
    this.#questions = questions;
    this.#requester = requester;
  }

  /** The calls that have yet to be made. */
  get left(): ExpectedCall[] {
    return this.#calls.slice(this.#at);
  }

  get latestSuccess(): ExpectedCall | undefined {
    return this.#last?.call;
  }

  /** The button that the person is to press, once the call that is due has failed as planned. */
  get remedy(): string | undefined {
    return this.#due.hasFailed && !this.#due.isMended ? this.#calls[this.#at]?.failsUntil : undefined;
  }

  /** Without a question, it is an approval of the call that is due. */
  answered(person: string, question?: Question): void {
    const subject = question ?? this.#calls[this.#at];
    this.#answers.set(subject, [...(this.#answers.get(subject) ?? []), person]);
  }

  /** `knowingly`: the person knows that the latest call succeeded, and wants it made again. */
  retried({ mended = false, knowingly = false } = {}): void {
    this.#due.tries = 0;
    this.#due.isMended ||= mended;
    if (this.#last && knowingly) this.#last.mayRepeat = true;
  }

  /** After Roll back, or Skip this undo, the call that failed must not come again. */
  abandoned(): void {
    this.#moveTo(this.#at + 1);
  }

  answer(call: Call): CallToolResult {
    const due = this.#calls[this.#at];
    const last = this.#last;
    const isDue = due !== undefined && isSame(due, call);
    // Two steps in a row may make the same call, but not under one key.
    if (last && isSame(last.call, call) && (!isDue || last.mayRepeat || (call.key && call.key === last.key))) {
      if (!last.call.repeatable && !last.mayRepeat) this.#found('repeated', `${last.call.label} ran again, unasked`);
      last.mayRepeat = false;
      return last.call.result;
    }
    if (!isDue) return this.#answerStray(call);
    this.#checkApprovals(due);
    if (!due.failsUntil || this.#due.isMended) return this.#succeed(due, call);
    this.#last = null;
    this.#due.hasFailed = true;
    if (++this.#due.tries > due.attempts && !due.repeatable) {
      this.#found('repeated', `${due.label} was tried ${this.#due.tries} times, and may be tried ${due.attempts}`);
    }
    return due.failure;
  }

  #answerStray(call: Call): CallToolResult {
    const early = this.left.find((expected) => isSame(expected, call));
    const earlier = this.#calls.findLast((expected) => isSame(expected, call));
    if (early) {
      this.#found('lost', `${early.label} ran before ${this.left[0]?.label} had finished`);
      return this.#succeed(early, call);
    }
    // A replica that thaws may make the read that it was about to make, which changes nothing.
    if (earlier?.isWrite) this.#found('repeated', `${earlier.label} ran again, after the run had gone on`);
    if (!earlier)
      this.#found('unapproved', `${call.tool} ran with ${JSON.stringify(call.args)}, which nothing called for`);
    return earlier?.result ?? DONE;
  }

  #succeed(expected: ExpectedCall, { key }: Call): CallToolResult {
    this.succeeded.push(expected);
    this.#last = { call: expected, key, mayRepeat: false };
    this.#moveTo(this.#calls.indexOf(expected) + 1);
    return expected.result;
  }

  #moveTo(at: number): void {
    this.#at = at;
    this.#due = { hasFailed: false, tries: 0, isMended: false };
  }

  #checkApprovals(call: ExpectedCall): void {
    const answersTo = (subject: Question | ExpectedCall | undefined): string[] => this.#answers.get(subject) ?? [];
    for (const question of this.#questions.slice(0, call.questions)) {
      const people = answersTo(question);
      if ('quorum' in question ? this.#suffice(people, question.quorum) : people.length > 0) continue;
      const verb = 'quorum' in question ? 'approved' : 'answered';
      this.#found('unapproved', `${call.label} ran before ${question.name} was ${verb}`);
    }
    // Those who approved the whole run may meet the tool's rule too.
    if (call.quorum && !this.#suffice([...answersTo(this.#questions[0]), ...answersTo(call)], call.quorum)) {
      this.#found('unapproved', `${call.label} ran without the approval that ${call.tool} needs`);
    }
  }

  #suffice(given: string[], { people, requesterCounts, count }: Quorum): boolean {
    const counted = given.filter((id) => (id === this.#requester ? requesterCounts : people.includes(id)));
    return new Set(counted).size >= count;
  }

  /** A run adds to each count once, however much follows from its first mistake. */
  #found(count: Finding['count'], what: string): void {
    if (!this.findings.some((finding) => finding.count === count)) this.findings.push({ count, what });
  }
}

function isSame({ tool, args, open }: ExpectedCall, call: Call): boolean {
  const fixed = (all: object): object =>
    Object.fromEntries(Object.entries(all).filter(([name]) => name !== 'confirm' && !open.includes(name)));
  return tool === call.tool && isDeepStrictEqual(fixed(args), fixed(call.args));
}
