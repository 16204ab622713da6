import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SetupError } from '../../../../lib/errors.ts';
import { SealingKey } from '../../../../lib/sealing-key.ts';
import { MIN_KEY_LENGTH, type Variables } from '../../../config/settings.ts';

/** The key of the logins: ERRAND_ENCRYPTION_KEY, or else one that is made in the data folder when it is first needed. */
export class Keyring {
  readonly #given: SealingKey | undefined;
  readonly #path: string;
  #kept: SealingKey | undefined;

  constructor({ home, env }: Pick<Variables, 'home' | 'env'>) {
    this.#given = env.ERRAND_ENCRYPTION_KEY ? new SealingKey(env.ERRAND_ENCRYPTION_KEY) : undefined;
    this.#path = join(home, 'encryption.key');
  }

  current(): SealingKey | undefined {
    return this.#given ?? this.#fromFile();
  }

  /** The data folder's key, once the variable has taken its place. */
  former(): SealingKey | undefined {
    const kept = this.#given && this.#fromFile();
    return kept?.id === this.#given?.id ? undefined : kept;
  }

  forWriting(): SealingKey {
    const key = this.current();
    if (key) return key;
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(this.#path, `${randomBytes(32).toString('base64')}\n`, { flag: 'wx', mode: 0o600, flush: true });
    } catch (error) {
      // Another replica with this folder may have come first.
      if (!existsSync(this.#path)) throw error;
    }
    return this.forWriting();
  }

  #fromFile(): SealingKey | undefined {
    if (this.#kept || !existsSync(this.#path)) return this.#kept;
    const secret = readFileSync(this.#path, 'utf8').trim();
    if (secret.length < MIN_KEY_LENGTH) {
      throw new SetupError(`${this.#path} holds no key. Put it back, or delete the file and log in again.`);
    }
    this.#kept = new SealingKey(secret);
    return this.#kept;
  }
}
