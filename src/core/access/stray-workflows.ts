import { SetupError } from '../../lib/errors.ts';
import type { AccessConfig } from '../config/access.ts';
import { listAllows } from '../types/access.ts';

/** Throws if an exception, such as `"!tol"`, names no workflow, and so forbids nothing. */
export function refuseStrayWorkflows({ roles, channels }: AccessConfig, names: string[]): void {
  const problems = Object.entries({ roles, channels }).flatMap(([kind, allowances]) =>
    Object.entries(allowances).flatMap(([holder, { workflows = [] }]) =>
      workflows
        .filter((pattern) => pattern.startsWith('!'))
        .filter((exception) => names.every((name) => listAllows([exception, `${exception}.*`], name)))
        .map((exception) => `access.${kind}.${holder}.workflows has "${exception}", which names no workflow.`),
    ),
  );
  if (problems.length === 0) return;
  const families = [...new Set(names.map((name) => name.split('.', 1)[0]))].sort().join(', ');
  throw new SetupError(`${problems.join('\n')} Correct or remove it. The names begin with ${families}.`);
}
