const schedules = (count: number): string => (count === 1 ? '1 schedule' : `${count} schedules`);

export const adminEn = {
  access: {
    help: 'For admins: `/errand audit`  `freeze`  `unfreeze`  `takeover @name`',
    freeze: {
      title: 'Freeze outside writes',
      liftTitle: 'Unfreeze outside writes',
      frozen: 'Outside writes and publications are frozen, even those already approved. Reads and to-dos go on.',
      howToLift: '/errand unfreeze lifts it.',
      lifted: 'Outside writes are allowed again. Tasks that were stopped go on when someone presses Retry.',
      notFrozen: 'Nothing is frozen.',
      stopped: (tool: string, admin: string, reason: string): string =>
        `${admin} has frozen outside writes${reason && ` (${reason})`}, so ${tool} was not called. Press Retry once the freeze is lifted.`,
    },
    takeover: {
      title: 'Take over schedules',
      usage: 'Say whose schedules to take over: /errand takeover @name, or their member id.',
      own: 'Those are your own schedules.',
      none: (owner: string) => `${owner} has no schedules.`,
      tooMany: (count: number, limit: number) =>
        `With ${schedules(count)} more you would have over ${limit}. Remove some of your own first.`,
      ask: (owner: string, count: number) => `Take over ${schedules(count)} from ${owner}?`,
      caution: 'They will run as you, with your rights and in your time zone. One in a channel needs you to be in it.',
      confirm: 'Take over',
      done: (owner: string, count: number) => `You have taken over ${schedules(count)} from ${owner}.`,
      told: (admin: string, count: number) => `${admin}, an admin, has taken over ${schedules(count)} of yours.`,
    },
    audit: {
      title: 'Audit log',
      usage:
        'Write /errand audit, then any of: “@name”, a page number, and one of “approvals”, “refusals”, “writes”, “publications”, “admin”.',
      empty: 'Nothing is on record for that.',
      older: 'Older',
      newer: 'Newer',
      frozen: (admin: string, since: string) => `Outside writes are frozen: by ${admin}, since ${since}.`,
      task: (id: string) => `task ${id}`,
      requester: (person: string) => `asked for by ${person}`,
      owner: (person: string) => `belonged to ${person}`,
      reason: (reason: string) => `reason: ${reason}`,
      refusedBy: (cause: string) => `by ${cause}`,
      refusal: {
        owner: 'it is somebody else’s',
        secondPerson: 'it needs a second person',
        approvers: 'not one of its approvers',
      },
      pressed: { answer: 'a decision', take_over: 'take over', fall_back: 'the fallback' },
      action: {
        approved: 'approved',
        rejected: 'rejected',
        refused: 'was refused',
        writing: 'began a write, outcome unknown:',
        wrote: 'wrote with',
        published: 'published',
        withdrawn: 'withdrew',
        confirmed_figure: 'confirmed a figure in',
        stepped_in: 'as a colleague:',
        locked: 'locked',
        unlocked: 'unlocked',
        changed_rota: 'changed the rota',
        admin: 'as an admin:',
      },
      outcome: {
        failed: 'tried a write that failed:',
        assumed: 'wrote, by their own word, with',
        skipped: 'skipped a write, outcome unknown:',
      },
    },
  },
};
