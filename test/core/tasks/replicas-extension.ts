import { defineWorkflow, textView } from 'errand-bot';

/** Posts 1 to 15, three at a time. After each wait, whichever replica comes first goes on with it. */
export const count = defineWorkflow<{ post: { from?: number } }>({
  name: 'count',
  version: 1,
  title: 'Count',
  trigger: /^count$/,
  start: 'post',
  states: {
    post: {
      label: 'Post',
      run(task, { from = 1 }) {
        for (const number of [from, from + 1, from + 2]) task.post(textView(`number ${number}`));
        if (from > 12) return { done: 'Counted.' };
        return { next: 'post', data: { from: from + 3 }, at: new Date(task.now.getTime() + 200) };
      },
    },
  },
});
