import { withDeadline } from '../../lib/async/deadline.ts';
import { messageOf } from '../../lib/errors.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';

/** Within the 30 s that a supervisor is asked to allow. A database that has gone silent would hold a stop for ever. */
const STOP_SECONDS = 27;

/** Stops in good order on the first signal, or on an error that nothing handles. A later signal ends it at once. */
export function stopOnSignal(stop: () => Promise<void>): void {
  let stoppingSince: number | undefined;
  const report = (error: unknown): void => console.error(hideSecrets(`errand: ${messageOf(error)}`));
  const exit = (code: number): void => {
    if (stoppingSince !== undefined) return;
    stoppingSince = Date.now();
    const late = (): Error =>
      new Error(`it did not stop within ${STOP_SECONDS} s. What is unfinished goes on after the next start.`);
    withDeadline(stop(), STOP_SECONDS * 1000, late).then(
      () => process.exit(code),
      (error: unknown) => {
        report(error);
        process.exit(1);
      },
    );
  };
  const onSignal = (): void => {
    // One Ctrl-C arrives twice under npm: from the terminal, and passed on.
    if (stoppingSince !== undefined && Date.now() - stoppingSince > 1000) process.exit(1);
    exit(0);
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  process.on('unhandledRejection', (error) => {
    report(error);
    exit(1);
  });
}
