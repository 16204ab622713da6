const HALVED_EVERY_MS = 30_000;
/** A card and its answer are nobody's fault. */
const FEW = 3;

/** Counts each person's recent posts in each channel, so that under its rate limit those who have had many give way. */
export class Shares {
  readonly #channels = new Map<string, Map<string, number>>();
  #halvedAt = Date.now();

  count(channel: string, person: string): void {
    this.#age();
    const posts = this.#channels.get(channel) ?? new Map<string, number>();
    this.#channels.set(channel, posts.set(person, (posts.get(person) ?? 0) + 1));
  }

  hasHadMany(channel: string, person: string): boolean {
    this.#age();
    const posts = this.#channels.get(channel);
    const own = posts?.get(person) ?? 0;
    return own > FEW && [...(posts?.values() ?? [])].every((others) => own > others / 2);
  }

  #age(): void {
    const halvings = Math.floor((Date.now() - this.#halvedAt) / HALVED_EVERY_MS);
    if (halvings === 0) return;
    this.#halvedAt = Date.now();
    for (const [channel, posts] of this.#channels) {
      for (const [person, count] of posts) {
        const left = count / 2 ** halvings;
        if (left < 1) posts.delete(person);
        else posts.set(person, left);
      }
      if (posts.size === 0) this.#channels.delete(channel);
    }
  }
}
