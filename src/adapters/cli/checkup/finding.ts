import { messageOf } from '../../../lib/errors.ts';

export interface Finding {
  check: string;
  /** Only `fail` changes the exit code. */
  status: 'ok' | 'warn' | 'fail';
  detail: string;
  /** Left out where the detail, being one of Errand's own errors, names it. */
  fix?: string;
}

export const ok = (check: string, detail: string): Finding => ({ check, status: 'ok', detail });
export const warn = (check: string, detail: string, fix?: string): Finding => ({ check, status: 'warn', detail, fix });
export const fail = (check: string, detail: string, fix?: string): Finding => ({ check, status: 'fail', detail, fix });

/** One check that throws must not hide the others. */
export async function attempt(
  check: string,
  look: () => Finding | Finding[] | Promise<Finding | Finding[]>,
  fix?: string,
): Promise<Finding[]> {
  try {
    return [await look()].flat();
  } catch (error) {
    return [fail(check, messageOf(error), fix)];
  }
}
