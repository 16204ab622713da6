import { defineFeature, defineWorkflow, Refusal, textView } from 'errand-bot';
import { z } from 'zod';

export default defineFeature({
  name: 'borrow',
  settings: z.strictObject({ things: z.array(z.string()).min(1) }),
  setUp: ({ settings, store }) => ({
    help: () => ['`borrow the projector` lends it to you, as soon as it is free.'],
    workflows: [
      defineWorkflow<{ thing: string }>({
        name: 'borrow',
        version: 1,
        title: 'Borrow',
        trigger: /^borrow the (?<thing>\w+)$/i,
        async run(task, input) {
          const thing = input.thing.toLowerCase();
          await task.step('Take your turn', async () => {
            const { things } = settings();
            if (!things.includes(thing)) throw new Refusal(`We lend only these: ${things.join(', ')}.`);
            await task.lock(thing);
          });
          await task.step('Use it', async () => {
            const place = (await store.get<string>(thing)) ?? 'the cupboard';
            const { choice } = await task.ask({
              view: textView(`The ${thing} is yours. Fetch it from ${place}.`),
              choices: [
                { value: 'the cupboard', label: 'Back in the cupboard' },
                { value: 'reception', label: 'Left at reception' },
              ],
            });
            await store.set(thing, choice);
          });
          return `Thank you. The ${thing} is free again.`;
        },
      }),
    ],
  }),
});
