import type { Verb } from '../types/subject.ts';

const verbs: Record<Verb, string> = {
  undo: 'undo',
  revert: 'roll back',
  withdraw: 'withdraw',
  delete: 'delete it',
  forget: 'forget that',
  cancel: 'cancel',
  stop: 'stop',
  pause: 'pause',
  resume: 'resume',
  done: 'done',
  snooze: 'snooze',
  skip: 'skip',
  publish: 'publish',
  run: 'run it',
};

export const followUpsEn = {
  verbs,
  cannot: (name: string) => `I cannot do that with “${name}”, so nothing was changed.`,
  cannotUndo: (name: string) => `I cannot undo “${name}”, so nothing was changed.`,
  canSay: (words: string[]) => `Here you can say: ${words.join(', ')}.`,
  which: (count: number) => `${count === 1 ? 'Do you mean this?' : 'Which do you mean?'} Nothing has been changed yet.`,
  cancelled: (name: string) => `Cancelled: ${name}`,
  whichTask: (count: number) =>
    `${count === 1 ? 'Cancel this request?' : 'Which request should I cancel?'} Nothing has been changed yet.`,
  notFinished: 'Not finished',
  cancelThis: 'Cancel',
  orInThread: 'Press a button, or reply in the thread of the one that you mean.',
};
