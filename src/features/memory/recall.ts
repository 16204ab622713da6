import type { ContextTask, Db, Entry, Recall } from '../../index.ts';
import { factsOf } from './store.ts';

const MAX_FACTS_OF_A_KIND = 20;

/** Those that share words with the request, then the newest: "I write in British English" matches no request. */
async function relevantFacts(db: Db, task: ContextTask, request: string): Promise<Entry[]> {
  const limit = MAX_FACTS_OF_A_KIND;
  const found = await Promise.all([
    factsOf(db, task, { search: request, matching: 'any', limit }),
    factsOf(db, task, { limit }),
  ]);
  return [...new Map(found.flat().map((fact) => [fact.id, fact])).values()].map(({ text, author, statedAt }) => {
    const stated = `${statedAt.toISOString().slice(0, 16)}Z`;
    return author === task.person.id
      ? { text, lead: `- (${stated}) ` }
      : { text, labels: { from: author, stated }, outside: true };
  });
}

export const recallFacts: Recall = {
  heading: 'Long-term facts (where two disagree, the newer holds)',
  weight: 2,
  find: relevantFacts,
};
