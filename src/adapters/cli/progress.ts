import type { OnProgress } from '../backup/format.ts';

/** On standard error: a line that is redrawn in a terminal, and one every two seconds in a log. Quick work shows none. */
export function showProgress(verb: string): OnProgress {
  const { isTTY } = process.stderr;
  let shownAt = Date.now();
  let drawn = false;
  return (done, total) => {
    if (drawn && done === total) process.stderr.write('\r\x1b[K');
    if (done === total || Date.now() - shownAt < (isTTY ? 200 : 2000)) return;
    shownAt = Date.now();
    drawn = isTTY;
    const line = `${verb}: ${counted(done, 'row')} of ${total.toLocaleString('en-US')} (${Math.floor((100 * done) / total)}%)`;
    process.stderr.write(isTTY ? `\r\x1b[K${line}` : `${line}\n`);
  };
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
