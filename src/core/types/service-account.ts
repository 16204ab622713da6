import type { Allowance } from './access.ts';

/** A machine that makes requests. It has a person's place in rows, under an id that Slack never gives. */
export interface ServiceAccount extends Allowance {
  role: 'member' | 'guest';
  /** Where its tasks show, and ask. */
  channel: string;
}

const PREFIX = 'USERVICE_';

export const SERVICE_NAME = /^[a-z](?:[a-z\d]|[_-](?=[a-z\d])){0,59}$/i;

export function serviceId(name: string): string {
  return PREFIX + name.replaceAll('-', '__');
}

export function isService(id: string): boolean {
  return id.startsWith(PREFIX);
}

export function serviceName(id: string): string {
  return id.slice(PREFIX.length).replaceAll('__', '-');
}
