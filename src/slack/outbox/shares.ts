const HALVED_EVERY_MS = 30_000;
/** A card and its answer are nobody's fault. */
const FEW = 3;

/** Counts each person's recent posts, so that under a rate limit those who have had many let the others go first. */
export class Shares {
  readonly #posts = new Map<string, number>();
  #most = 0;
  #halvedAt = Date.now();

  count(person: string): void {
    this.#age();
    const posts = (this.#posts.get(person) ?? 0) + 1;
    this.#posts.set(person, posts);
    this.#most = Math.max(this.#most, posts);
  }

  hasHadMany(person: string): boolean {
    this.#age();
    return (this.#posts.get(person) ?? 0) > Math.max(FEW, this.#most / 2);
  }

  #age(): void {
    const halvings = Math.floor((Date.now() - this.#halvedAt) / HALVED_EVERY_MS);
    if (halvings === 0) return;
    this.#halvedAt = Date.now();
    this.#most /= 2 ** halvings;
    for (const [person, posts] of this.#posts) {
      const left = posts / 2 ** halvings;
      if (left < 1) this.#posts.delete(person);
      else this.#posts.set(person, left);
    }
  }
}
