import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts JSON. What is sealed for one `place` opens for no other, so a value cannot be moved to another row. */
export class SealingKey {
  /** Tells keys apart, and gives nothing away. */
  readonly id: string;
  readonly #key: Buffer;

  /** `secret` must be random: it is not stretched as a password would be. */
  constructor(secret: string) {
    const derive = (use: string, bytes: number): Buffer => Buffer.from(hkdfSync('sha256', secret, '', use, bytes));
    this.#key = derive('errand key', 32);
    this.id = derive('errand key id', 8).toString('hex');
  }

  seal(value: unknown, place: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce).setAAD(Buffer.from(place));
    const body = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
  }

  /** Null if it was sealed with another key or for another place, or has been changed. */
  open<Value>(sealed: string, place: string): Value | null {
    const bytes = Buffer.from(sealed, 'base64');
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      const body = bytes.subarray(NONCE_BYTES + TAG_BYTES);
      return JSON.parse(Buffer.concat([decipher.update(body), decipher.final()]).toString());
    } catch {
      return null;
    }
  }
}
