const facts = (count: number): string => (count === 1 ? '1 fact' : `${count} facts`);

export const memoryEn = {
  title: { list: 'Memory', remember: 'Remember', forget: 'Forget' },
  help: '• `Remember that my baseline is DeepFM`, `forget my baseline`, `/errand memory`: facts that I keep for you',
  forget: 'Forget',
  only: (number: number) => `Only ${number}`,

  remembered: (fact: string) => `Remembered: ${fact}`,
  keptPrivate: 'Only you can see it, and I use it in no answer that a channel reads.',
  keptShared: 'Shared with this channel: anyone here can see it, and forget it.',
  nothingSaid: 'Say what to remember, such as “Remember that my baseline is DeepFM”.',
  secret: 'That looks like a password, key or other secret, so I did not remember it. Delete your message too.',
  tooLong: (limit: number) => `A fact can be at most ${limit} characters long. Split it, or shorten it.`,
  full: (limit: number) => `I keep at most ${limit} facts for a person or a channel. Forget some: /errand memory.`,
  needsChannel: 'To share a fact with a channel, say it there. Nothing was saved.',

  none: 'I remember nothing yet. Say “Remember that my baseline is DeepFM”, for example.',
  noMatch: (words: string) => `I remember nothing about “${words}”. /errand memory lists what I do.`,
  page: (from: number, to: number, total: number) =>
    to - from + 1 === total ? `Memory  ·  ${facts(total)}` : `Memory  ·  ${from}–${to} of ${total}`,
  private: 'private',
  shared: (channel: string, author: string) => `shared with <#${channel}> by <@${author}>`,
  hint: '/errand memory WORDS searches. “Forget everything” clears your own.',

  confirm: (count: number) => (count === 1 ? 'Forget this?' : `Forget these ${count} facts?`),
  closest: (words: string) => `No fact says all of “${words}”. These come closest:`,
  more: (count: number) => `… and ${count} more`,
  forgotten: (count: number) => `Forgot ${facts(count)}.`,
  gone: 'That fact has been forgotten already, or belongs to another conversation.',
};
