import { join } from 'node:path';
import type { Settings } from '../../core/config/settings.ts';

/** With no Slack setting it is the sandbox's own, so that trying Errand out never touches real data. */
export function dataFolder({ slack, home }: Pick<Settings, 'slack' | 'home'>): string {
  return slack ? home : join(home, 'sandbox');
}
