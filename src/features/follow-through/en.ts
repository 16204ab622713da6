export const followThroughEn = {
  help: [
    '• Ask @a and @b to review the draft by Friday  ·  `/todo assigned`  ·  Nudge @a',
    '• Out until Monday  ·  `/todo calendar` for a feed of your deadlines',
  ],
  assign: {
    title: 'Assign',
    assigned: 'Assigned',
    unassigned: 'No longer assigned',
    onePerson: 'A channel’s to-do has one assignee, so nothing was changed. Pick one person from Slack’s list.',
    usage: 'Say which to-do and who is to do it, as in “/todo assign 3 @name” or “/todo team assign 3 @name”.',
    unclear:
      'I cannot tell who is to do what, so nobody was asked. Pick each person from Slack’s list, and send one message for each thing.',
    noDetails:
      'Nothing was changed. Assign a channel’s to-do in one message, and change its date or priority in another.',
    forThem: 'Offer it to them',
    forMe: 'Add it to my own list',
    onlyShared: 'Only a channel’s to-do has an assignee. Try “/todo team unassign 3” there.',
  },
  assigned: {
    title: 'Asked of others',
    heading: (count: number) => `What you have asked of others (${count})`,
    none: 'You are not waiting for anybody. Try “ask @name to review the draft by Friday”.',
    onlyAsked: (names: string) =>
      `Other people’s lists are private. I can show only what you have asked of ${names || 'them'}.`,
    noOffer: 'You have no such offer open, so nothing was taken back. /todo assigned shows what you have asked.',
    noneOfThem: 'You are not waiting for anything from them.',
  },
  news: {
    title: 'News of a to-do',
    assigned: (by: string, title: string, due: string | null) =>
      `${by} assigned you: ${title}${due ? ` (due ${due})` : ''}`,
    reassigned: (by: string, title: string, to: string | null) =>
      to ? `${by} reassigned to ${to}: ${title}` : `${by} unassigned: ${title}`,
    notTold: (assignee: string, titles: string) => `${assignee} has not been told of what you assigned: ${titles}`,
    done: (by: string, title: string) => `${by} finished: ${title}`,
    doneOnce: (by: string, title: string, due: string | null) => `${by} finished this time: ${title} (next ${due})`,
    moved: (by: string, title: string, due: string | null) =>
      due ? `${by} moved to ${due}: ${title}` : `${by} removed the due date of: ${title}`,
    dropped: (by: string, title: string) => `${by} deleted, without finishing it: ${title}`,
    reopened: (by: string, title: string) => `${by} reopened: ${title}`,
    late: (holder: string) => `Something that you asked of ${holder} is overdue:`,
    more: (count: number) => `…and ${count} more.`,
    onList: (channel: string) => `On the list of ${channel}`,
  },
  nudge: {
    title: 'Nudge',
    nothing: 'You are not waiting for that, so nobody was nudged. /todo assigned shows what you are waiting for.',
    which: 'Nobody has been nudged yet. Which one do you mean?',
    notSent: 'I did not nudge them.',
    gone: (holder: string) => `I can no longer reach ${holder} about that, so I did not nudge them.`,
    tooSoon: (holder: string, next: string) => `You can nudge ${holder} once a day. The next time is ${next}.`,
    enough: (holder: string, count: number) =>
      `You have nudged ${holder} ${count} times about that, which is the limit. Talk to them.`,
    sent: (holder: string, title: string) => `Nudged ${holder}: ${title}`,
    about: (from: string) => `${from} is waiting for this:`,
    aboutOffer: (from: string) => `${from} is waiting for your answer to this offer, further up in our DM:`,
  },
  away: {
    title: 'Out of office',
    out: (from: string | null, back: string) =>
      `You are out ${from ? `from ${from} ` : ''}until you are back on ${back}. Meanwhile your digest and reminders pause, rotas pass you over, and I tell whoever asks you for something. “I’m back” ends it sooner.`,
    replaces: (from: string | null, back: string) =>
      `This replaces your absence ${from ? `from ${from} ` : ''}until ${back}, since I keep one at a time.`,
    back: 'You are no longer marked as out. Your digest, reminders and rotas go on as usual.',
    wasNotOut: 'You were not marked as out, so nothing was changed.',
    unclear: 'I could not tell when you are back, so nothing was changed. Try “out until Monday”.',
    tooLong: 'An absence has to end within a year, so nothing was changed.',
    outAlready: 'You are out now, and I keep one absence at a time. Tell me of the next when you are back.',
    missed: (count: number) =>
      `While you were out I held back the reminders of ${count === 1 ? 'this to-do' : `${count} to-dos`}:`,
  },
  calendar: {
    title: 'Calendar feed',
    off: 'Your calendar feed is off. It gives a calendar app your deadlines, at a private address.',
    on: (since: string) => `Your calendar feed is on, since ${since}. A new address replaces the old one.`,
    create: 'Get an address',
    replace: 'New address',
    revoke: 'Revoke',
    turnOn: 'Turn on',
    address: 'Address',
    hint: 'Copy it now: it is shown only once, and works after Turn on. Whoever has it can read your to-dos’ titles and dates.',
    onlyByPerson: 'A calendar feed can be turned on only in Slack, not with a token.',
  },
};
