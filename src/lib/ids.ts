import { createHash, randomUUID } from 'node:crypto';

let lastStamp = 0;

/** A version 7 UUID. Those of one process sort in the order of their making, which also keeps indexes compact. */
export function newId(): string {
  lastStamp = Math.max(lastStamp + 1, Date.now() * 0x1000);
  const hex = lastStamp.toString(16).padStart(15, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-7${hex.slice(12)}-${randomUUID().slice(19)}`;
}

/** The same for equal JSON values, whatever the order of their keys: jsonb does not keep it. */
export function fingerprint(value: unknown): string {
  const canonical = JSON.stringify(value, (_key, item: unknown) =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
  return createHash('sha256').update(canonical).digest('base64url').slice(0, 22);
}

/** A secret is 192 random bits, so its hash needs no salt and need not be slow. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}
