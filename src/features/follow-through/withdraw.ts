import { type Db, findTask, type Match, type Option, reply, run, type Utterance } from '../../index.ts';
import { askedBy } from '../todos/assignments.ts';
import { titles } from '../todos/views/describe.ts';
import { isNamedBy } from './nudge.ts';
import { messages } from './wording.ts';

const SEARCHED = 200;
const CHOICES = 5;

/** "Cancel my request to @ann". An offer that she has not answered is meant before one that she has accepted. */
export async function matchWithdrawal(db: Db, utterance: Utterance, holders: string[], words: string): Promise<Match> {
  const { workspace, language } = utterance.person;
  const { rows } = await askedBy(db, utterance, { holders, limit: SEARCHED });
  const fitting = rows.filter((row) => row.offer && isNamedBy(row, words));
  const open = fitting.filter(({ state }) => state === 'offered');
  const offers = [...Map.groupBy(open.length > 0 ? open : fitting, ({ offer }) => offer ?? '')];
  const options: Option[] = [];
  for (const [id, todos] of offers.slice(0, CHOICES)) {
    const theirs = await findTask(db, { workspace, id });
    // The key of a started task begins with the id of the one that started it.
    const offer = /^task:([^.]+)\./.exec(theirs?.request.key ?? '')?.[1];
    if (!theirs || !offer) continue;
    const input = { offer, to: theirs.person, titles: titles(todos) };
    options.push({
      name: `<@${theirs.person}>: ${input.titles}`,
      workflow: 'todo.take_back',
      input,
      audience: 'private',
    });
  }
  const [only, other] = options;
  if (only && !other) return run(only.workflow, only.input, 'private');
  const answer = only
    ? reply({ kind: 'which', options })
    : reply({ kind: 'refused', why: messages(language).assigned.noOffer });
  return { ...answer, audience: 'private' };
}
