import { type DestinationStream, type Logger, pino } from 'pino';
import { hideSecrets } from '../lib/text/secrets.ts';

export type { DestinationStream, Logger };

export function createLogger(level: string, secrets: string[], destination?: DestinationStream): Logger {
  return pino({ level, base: null, hooks: { streamWrite: (line) => hideSecrets(line, secrets) } }, destination);
}
