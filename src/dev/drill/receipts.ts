import type { Conversation } from './conversation.ts';
import type { Write } from './point.ts';
import { outboxIdOf } from './reflexes.ts';
import { matcher, type Receipt } from './scenario.ts';

/** Holds each receipt to the facts at the moment that it first shows: one that comes true later was still a guess. */
export class ReceiptCheck {
  readonly untrue: string[] = [];
  readonly #receipts: Receipt[];
  readonly #dm: Conversation;
  readonly #writes: Write[];
  readonly #checked = new Set<string>();

  constructor(receipts: Receipt[], dm: Conversation, writes: Write[]) {
    this.#receipts = receipts;
    this.#dm = dm;
    this.#writes = writes;
  }

  look(): void {
    for (const [index, receipt] of this.#receipts.entries()) {
      for (const { message, text } of this.#dm.matching(receipt.says)) {
        // A late copy of a message says nothing new.
        const key = `${index} ${outboxIdOf(message) ?? message.ts}`;
        if (this.#checked.has(key)) continue;
        this.#checked.add(key);
        if (this.#isThere(receipt) !== receipt.absent) continue;
        const fact = receipt.tool ? `write by ${receipt.tool}` : `message or file /${receipt.message ?? receipt.file}/`;
        this.untrue.push(`“${text.split('\n', 1)[0]}” showed with ${receipt.absent ? 'a' : 'no'} ${fact}`);
      }
    }
  }

  #isThere({ tool, message, file, in: place }: Receipt): boolean {
    if (tool) return this.#writes.some((write) => write.tool === tool);
    const wanted = matcher(message ?? file ?? '', this.#dm.id);
    const shown = place ? this.#dm.shownIn(place) : this.#dm.sees();
    return shown.some((each) =>
      message ? wanted.test(each.text) : each.message.files?.some(({ name }) => wanted.test(name)),
    );
  }
}
