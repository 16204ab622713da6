import { type Services, SlackBusy, type StepContext, standingOf } from '../../index.ts';
import { mentions } from './views/describe.ts';
import { messages } from './wording/index.ts';

type Obstacle = 'unreachable' | 'outsider' | 'noAccess';

export async function hasNoRole(access: Services['access'], workspace: string, person: string): Promise<boolean> {
  const role = await access.roleOf({ workspace, person }).catch((error: unknown) => {
    if (error instanceof SlackBusy) throw error;
    return undefined;
  });
  return role === null;
}

async function obstacleTo(access: Services['access'], task: StepContext, person: string): Promise<Obstacle | null> {
  const { workspace } = task.person;
  const profile = await task.waitFor(task.chat.profile(person));
  if (!profile?.reachable) return 'unreachable';
  if (!(await hasNoRole(access, workspace, person))) return null;
  return standingOf(profile, workspace) === 'outsider' ? 'outsider' : 'noAccess';
}

/** Those who could do nothing with a to-do, and a sentence for each cause. */
export async function whyUnreachable(
  access: Services['access'],
  task: StepContext,
  people: string[],
): Promise<{ unreachable: string[]; reasons: string[] }> {
  const found = new Map<Obstacle, string[]>();
  for (const person of people) {
    const obstacle = await obstacleTo(access, task, person);
    if (obstacle) found.set(obstacle, [...(found.get(obstacle) ?? []), person]);
  }
  const { problem } = messages(task.language);
  return {
    unreachable: [...found.values()].flat(),
    reasons: [...found].map(([obstacle, names]) => problem[obstacle](mentions(names))),
  };
}
