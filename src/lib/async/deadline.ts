/** Rejects with `late()` after `ms`. The work itself goes on: stop it by its own signal. */
export async function withDeadline<T>(work: Promise<T> | T, ms: number, late: () => Error): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(late()), ms);
  });
  try {
    return await Promise.race([work, overdue]);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits for `work` to end in any way, but no longer than `ms`. Gives its value if it had one by then. */
export function waitAtMost<T>(work: Promise<T>, ms: number): Promise<T | undefined> {
  return withDeadline(work, Math.max(ms, 0), () => new Error('late')).catch(() => undefined);
}
