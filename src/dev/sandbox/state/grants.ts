import { randomId } from '../identity.ts';

const MAX_REMEMBERED = 10_000;

interface Terms {
  lifetimeMs: number;
  uses: number;
}

/** Tokens that work a few times for a short while: triggers, response URLs and socket tickets. */
export class Grants<Subject> {
  readonly #issued = new Map<string, { subject: Subject; expiresAt: number; usesLeft: number }>();
  readonly #terms: Terms;
  readonly #now: () => Date;

  constructor(terms: Terms, now: () => Date) {
    this.#terms = terms;
    this.#now = now;
  }

  issue(subject: Subject): string {
    const token = randomId('');
    const expiresAt = this.#now().getTime() + this.#terms.lifetimeMs;
    this.#issued.set(token, { subject, expiresAt, usesLeft: this.#terms.uses });
    keepNewest(this.#issued, MAX_REMEMBERED);
    return token;
  }

  peek(token: string): Subject | undefined {
    return this.#issued.get(token)?.subject;
  }

  redeem(token: string): { subject: Subject } | { refusal: 'unknown' | 'expired' | 'used' } {
    const grant = this.#issued.get(token);
    if (!grant) return { refusal: 'unknown' };
    if (grant.usesLeft === 0) return { refusal: 'used' };
    if (this.#now().getTime() > grant.expiresAt) return { refusal: 'expired' };
    grant.usesLeft--;
    return { subject: grant.subject };
  }
}

export function keepNewest(map: Map<string, unknown>, count: number): void {
  for (const key of map.keys()) {
    if (map.size <= count) return;
    map.delete(key);
  }
}
