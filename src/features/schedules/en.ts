export const schedulesEn = {
  named: (number: number, title: string) => `Schedule #${number}: ${title}`,
  title: 'Schedules',
  addTitle: 'Schedule a request',
  saveStep: 'Save schedule',
  findStep: 'Find schedule',
  help: ['• `/errand schedule every weekday at 9 REQUEST` runs a request at set times; `/errand schedules` lists them'],
  usage:
    'Say when and what, as in “/errand schedule every weekday at 9 show my overdue to-dos”. Add “in #channel” to post there. “/errand schedule pause 2”, “resume 2”, “remove 2” and “runs 2” work on one that you have.',

  added: 'Scheduled',
  already: 'That is already scheduled',
  changed: { pause: 'Paused', resume: 'Resumed', remove: 'Removed' },
  needsModel: 'No rule knows this request, so each run needs a model.',
  addsTodo: 'Each run adds this as a new to-do.',
  privateStaysPrivate: 'An answer that is private, such as your own to-dos, comes to our DM instead.',

  pause: 'Pause',
  runs: 'Runs',
  todoInstead: 'Make it a to-do instead',

  none: 'You have no schedules. Try “/errand schedule every weekday at 9 show my overdue to-dos”.',
  count: (count: number) => (count === 1 ? '1 schedule' : `${count} schedules`),
  once: (when: string) => `once, ${when}`,
  repeatAt: (repeat: string, clock: string) => `${repeat} at ${clock}`,
  inChannel: (channel: string) => `in ${channel}`,
  inDirect: 'in our DM',
  isPaused: 'paused',
  isOver: 'no run left',
  next: (when: string) => `next ${when}`,
  last: (run: string) => `last ${run}`,

  runsOf: (number: number, title: string) => `Runs of schedule #${number}: ${title}`,
  noRuns: 'It has not run yet.',
  missed: 'skipped while Errand was down',
  nothingToReport: 'nothing to report',
  late: 'late',
  delivery: { delayed: 'not delivered yet', undelivered: 'could not be delivered' },
  ranAs: (number: number, title: string) => `Schedule #${number}: “${title}”`,
  ranLate: (when: string) => `Run late: this was due ${when}.`,

  tooLong: (limit: number) => `A scheduled request can have ${limit} characters at most, so nothing was scheduled.`,
  tooMany: (limit: number) => `You have ${limit} schedules, which is the limit. Delete one in /errand schedules.`,
  nested: 'A schedule cannot work on schedules, so nothing was scheduled.',
  templateNotReady:
    'Nothing was scheduled: name one of your templates, with a value for each of its parameters. /errand templates shows them.',
  inviteMe: (channel: string) => `I am not in ${channel}, so nothing was scheduled. Invite me, then ask again.`,
  notMember: (channel: string) => `You are not in ${channel}, so nothing was scheduled. Join it, then ask again.`,
  leftChannel: (number: number, channel: string) =>
    `Schedule #${number} did not run and is now paused: its owner and I must both be in ${channel}.`,
  noSuch: 'You have no such schedule. /errand schedules lists yours.',
  whichOne: 'Several schedules fit. Give the number from /errand schedules.',
  noRunLeft: 'That schedule has no run left. Make a new one.',
};
