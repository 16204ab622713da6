import type { Trouble } from '../../../core/outbox/delivery-trouble.ts';
import { counted } from '../progress.ts';
import { type Finding, warn } from './finding.ts';

const SHOWN_PLACES = 5;

/** Nothing if every message has reached Slack. While Slack refuses all, this is the only place to read of it. */
export function checkMessages(troubles: Trouble[]): Finding[] {
  return [true, false].flatMap((undelivered) => {
    const all = troubles.filter((trouble) => trouble.undelivered === undelivered);
    if (all.length === 0) return [];
    const total = counted(
      all.reduce((sum, { count }) => sum + count, 0),
      'message',
    );
    const places = all.slice(0, SHOWN_PLACES).map(({ channel, person, error }) => `${channel ?? person}: ${error}`);
    const list = places.join(', ') + (all.length > SHOWN_PLACES ? ', …' : '');
    return undelivered
      ? warn(
          'Messages',
          `${total} lately refused by Slack for good (${list}).`,
          'Mend the cause, and tell whoever missed them.',
        )
      : warn('Messages', `${total} waiting for Slack (${list}).`, 'They go out by themselves once the cause is gone.');
  });
}
