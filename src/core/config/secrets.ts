import type { Settings } from './settings.ts';

/** A shorter value is no real secret, and hiding it would mangle ordinary words. */
const MIN_LENGTH = 8;
const SECRET_NAME = /token$|secret|passw|api[_-]?key|authorization|cookie/i;

/** The values of settings and variables whose names say that they are secret. */
export function secretsOfConfig(settings: Settings): string[] {
  const find = (value: unknown, name: string): string[] => {
    if (typeof value === 'string')
      return SECRET_NAME.test(name) ? [value, value.replace(/^(?:Bearer|Basic) +/i, '')] : [];
    if (typeof value !== 'object' || value === null) return [];
    return Object.entries(value).flatMap(([key, inner]) => find(inner, key));
  };
  return [...new Set(find(settings, ''))].filter((secret) => secret.length >= MIN_LENGTH && !secret.startsWith('/'));
}
