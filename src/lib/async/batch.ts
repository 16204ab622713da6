import { Pump } from './pump.ts';

const MAX_BATCH = 200;

/**
 * Makes one call serve many callers. The first goes at once; those who come while it is under way share the next, in
 * the order of their arrival. `run` returns one result for each item.
 *
 * `pause` is awaited after a call that was shared, so that more callers share the next. There is none after a lone
 * caller or before a full batch, where waiting would gather nobody.
 */
export function batched<Item, Result>(
  run: (items: Item[]) => Promise<Result[]>,
  pause?: (lastCallMs: number) => Promise<unknown>,
): (item: Item) => Promise<Result> {
  type Call = { item: Item } & PromiseWithResolvers<Result>;
  const waiting: Call[] = [];

  const serve = async (calls: Call[]): Promise<void> => {
    try {
      const results = await run(calls.map(({ item }) => item));
      for (const [index, call] of calls.entries()) call.resolve(results[index] as Result);
    } catch (error) {
      // A bad value, a row named twice or a deadlock has rolled the statement back, and is no reason for the others to fail.
      const rolledBack = /^(?:21|22|23|40|54)/.test(String((error as { code?: string }).code));
      if (rolledBack && calls.length > 1) for (const call of calls) await serve([call]);
      else for (const call of calls) call.reject(error);
    }
  };
  const pump: Pump = new Pump(
    async () => {
      if (waiting.length > MAX_BATCH) pump.wake();
      const calls = waiting.splice(0, MAX_BATCH);
      if (calls.length === 0) return;
      const began = performance.now();
      await serve(calls);
      if (pause && calls.length > 1 && waiting.length < MAX_BATCH) await pause(performance.now() - began);
    },
    () => {},
  );
  return (item) => {
    const call = { item, ...Promise.withResolvers<Result>() };
    waiting.push(call);
    pump.wake();
    return call.promise;
  };
}

/** The items whose lane holds no other. A statement cannot see its own rows, so it cannot put two of a lane in order. */
export function aloneInLane<Item extends { lane: string }>(items: Item[]): Item[] {
  return [...Map.groupBy(items, ({ lane }) => lane).values()].filter((lane) => lane.length === 1).flat();
}
