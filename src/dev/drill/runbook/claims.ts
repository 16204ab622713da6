import { messages as coreMessages } from '../../../core/wording/index.ts';
import { messages } from '../../../features/runbooks/wording.ts';
import type { ExpectedCall } from './course.ts';

const t = messages('en').runbooks;
const { task } = coreMessages('en');

/** What a run's card or receipt says that the stand-ins' log does not bear out, if anything. */
export function falseClaimIn(text: string, calls: ExpectedCall[], succeeded: ExpectedCall[]): string | undefined {
  const lines = text.split('\n');
  const [headline = ''] = lines;
  const unfinished = calls.filter((call) => !succeeded.includes(call));

  const below = lines.includes(task.alreadyDone) ? lines.slice(lines.indexOf(task.alreadyDone) + 1) : [];
  const listed = below.filter((_line, at) => below.slice(0, at + 1).every((line) => line.startsWith('• ')));
  const ticked = unfinished.find(
    ({ label }) => listed.includes(`• ${label}`) || lines.some((line) => line.startsWith(`✓ ${label}  ·`)),
  );
  if (ticked) return `${ticked.label} showed as done, and was not`;
  if (headline.endsWith(t.done('')) && unfinished[0])
    return `the run showed as done, and ${unfinished[0].label} was not`;

  const written = succeeded.find(({ isWrite }) => isWrite);
  if (written && lines.includes(task.nothingChanged)) return `“${task.nothingChanged}” showed after ${written.label}`;

  const isWhole = headline.endsWith(t.rolledBack(''));
  if (!isWhole && !headline.endsWith(t.partlyRolledBack(''))) return undefined;
  const standing = unfinished.find(({ undoes }) => undoes !== undefined);
  if (isWhole && standing) return `the run showed as rolled back, and ${standing.undoes} was not undone`;
  const undone = succeeded.flatMap(({ undoes }) => undoes ?? []);
  const said = lines.find((line) => line.startsWith(t.undone([]).slice(0, -1)));
  if (said === (undone.length > 0 ? t.undone(undone) : undefined)) return undefined;
  return `“${said ?? headline}” showed, and what was undone is ${undone.join(', ') || 'nothing'}`;
}
