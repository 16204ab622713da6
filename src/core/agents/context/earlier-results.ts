import { hideSecrets } from '../../../lib/text/secrets.ts';
import type { Db } from '../../database/schema.ts';
import { type EarlierAnswer, resultsOf } from '../../tasks/store/earlier.ts';
import type { ToolHost } from '../../tools/host.ts';
import { denial, mayCall } from '../../types/access.ts';
import type { StepContext } from '../../types/workflow.ts';
import type { Entry } from './section.ts';
import { startWithin } from './tokens.ts';

const MAX_RESULTS = 6;
const GIST_TOKENS = 300;
/** Far more than a gist, so that a secret which begins in the gist is whole, and is recognised. */
const READ_LENGTH = 8000;

/**
 * The start of the tool results behind Errand's answers, latest first. Only the asker's own tasks count, since another's
 * role may reach further, and where a channel reads the answer, only those that were done in front of it.
 */
export async function earlierResults(
  db: Db,
  host: Pick<ToolHost, 'known'>,
  { person, inChannel }: Pick<StepContext, 'person' | 'inChannel'>,
  answers: EarlierAnswer[],
): Promise<Entry[]> {
  const own = answers.filter((answer) => answer.person === person.id && (answer.wasPublic || !inChannel));
  const ids = [...new Set(own.flatMap(({ taskId }) => taskId ?? []))];
  if (ids.length === 0) return [];
  const calls = await resultsOf(db, ids, { limit: MAX_RESULTS, length: READ_LENGTH });
  return calls.flatMap(({ taskId, tool: name, args, start }) => {
    const tool = host.known(name);
    if (!tool || !start || !mayCall(person, tool) || (inChannel && tool.personal)) return [];
    const project = tool.projectOf(args);
    if (project !== undefined && denial(person, 'projects', project)) return [];
    const text = hideSecrets(start);
    const gist = startWithin(text, GIST_TOKENS);
    return {
      text: gist === text ? text : `${gist}\n[cut: call the tool again for the rest]`,
      labels: { tool: name, args: JSON.stringify(args).replaceAll('"', "'") },
      outside: !tool.internal || own.some((answer) => answer.taskId === taskId && answer.readOutside),
    };
  });
}
