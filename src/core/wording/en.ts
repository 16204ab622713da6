import { consoleEn } from '../../features/console/wording/en.ts';
import { documentsEn } from '../../features/documents/wording/en.ts';
import { draftsEn } from '../../features/drafts/wording/en.ts';
import { experimentsEn } from '../../features/experiments/wording/en.ts';
import { followUpsEn } from '../../features/follow-ups/wording/en.ts';
import { memoryEn } from '../../features/memory/wording/en.ts';
import { schedulesEn } from '../../features/schedules/wording/en.ts';
import { templatesEn } from '../../features/templates/wording/en.ts';
import { todosEn } from '../../features/todos/wording/en.ts';
import { tokensEn } from '../../features/tokens/wording/en.ts';
import { accessEn } from './access.en.ts';
import { agentsEn } from './agents.en.ts';
import { figure } from './figure.en.ts';
import { guardrailsEn } from './guardrails.en.ts';
import { operationsEn } from './operations.en.ts';
import { skillsEn } from './skills.en.ts';
import { toolsEn } from './tools.en.ts';

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

export const en = {
  date: {
    weekdays: WEEKDAYS,
    day: (date: { weekday: number; month: number; day: number; year: number | null }) =>
      `${WEEKDAYS[date.weekday - 1]}, ${MONTHS[date.month - 1]} ${date.day}${date.year ? `, ${date.year}` : ''}`,
  },

  ...todosEn,
  agents: agentsEn,
  followUps: followUpsEn,
  memory: memoryEn,
  guardrails: guardrailsEn,
  schedules: schedulesEn,
  templates: templatesEn,
  experiments: experimentsEn,
  drafts: draftsEn,
  documents: documentsEn,
  access: accessEn,
  console: consoleEn,
  operations: operationsEn,
  skills: skillsEn,
  tokens: tokensEn,
  tools: toolsEn,

  button: {
    approve: 'Approve',
    reject: 'Reject',
    delete: 'Delete',
    cancel: 'Cancel',
    edit: 'Edit',
    retry: 'Retry',
    itHappened: 'It happened',
    skip: 'Skip',
    done: 'Done',
    undo: 'Undo',
    snoozeMinutes: 'Snooze 20 min',
    snoozeHour: 'Snooze 1 hour',
    snoozeTomorrow: 'Snooze until tomorrow',
    stop: 'Stop',
    resume: 'Resume',
    previous: 'Previous',
    next: 'Next',
    add: 'Add a to-do',
    addAsTodo: 'Add as a to-do',
    addAnyway: 'Add anyway',
    accept: 'Accept',
    decline: 'Decline',
    thisOne: 'This one',
    all: 'All',
    save: 'Save',
    send: 'Send',
    answer: 'Answer',
    details: 'Details',
    settings: 'Settings',
    archive: 'Archive finished',
  },

  task: {
    untitled: 'Your request',
    working: 'Working…',
    waitingForApprover: 'Waiting for an approver.',
    waitingForAnswer: 'Waiting for your answer.',
    whereAsked: 'The question is in this thread, or in our DM if it is private.',
    waitingUntil: (when: string) => `Waiting until ${when}.`,
    waitingForLock: (key: string) => `Waiting for another call to release ${key}.`,
    seeDirect: 'I have answered in our DM.',
    askedDirect: 'I have a question about that. It is in the Messages tab.',
    finished: (title: string) => `${title}: finished.`,
    failed: (title: string) => `${title}: failed.`,
    cancelled: (title: string) => `${title}: cancelled.`,
    expired: (title: string) => `${title}: expired, because nobody answered in time. Ask again if you still want it.`,
    nothingChanged: 'Nothing was changed.',
    alreadyDone: 'Already done:',
    maybeDone: 'Started, and may have happened:',
    timedOut: (seconds: number) => `The step did not finish within ${seconds} s.`,
    endless: (steps: number) => `The task was stopped after ${figure(steps)} steps.`,
    tooManyRecoveries: (times: number) => `This step was interrupted ${times} times, so I stopped trying.`,
    upgraded: (title: string) =>
      `${title}: failed, because an upgrade changed its steps while it was under way. Ask again.`,
    noSuchWorkflow: (name: string) => `The workflow "${name}" is not installed any more, so this cannot go on.`,
    badInput: (problem: string) => `I cannot start that: ${problem}`,
    hookFailed: (hook: string, cause: string) => `The check "${hook}" could not run, so I stopped: ${cause}`,
    adminAlert: (hook: string, cause: string, task: string) =>
      `The system hook "${hook}" failed, and the action that it guards was stopped. Cause: ${cause} (task ${task})`,
    status: {
      queued: 'queued',
      running: 'running',
      waiting: 'waiting',
      done: 'done',
      declined: 'not done',
      failed: 'failed',
      cancelled: 'cancelled',
      expired: 'expired',
    },
    recent: 'Your latest tasks',
    none: 'You have no tasks yet.',
    statusTitle: 'Status',
    statusLine: (version: string, zone: string, open: number) =>
      `Errand ${version} is running. Your zone is ${zone}. Your tasks under way: ${open}.`,
  },

  ask: {
    runTool: (tool: string) => `Run ${tool} with these arguments?`,
    stale: (write: string) => `This task was interrupted over an hour ago. Should it still go on to: ${write}?`,
    unknownOutcome: (write: string) => `I cannot tell whether this happened: ${write}. Please check, and tell me.`,
    answered: (choice: string) => `Answered: ${choice}`,
    expired: 'This expired with no answer.',
    withdrawn: 'This no longer applies.',
    fromTool: (tool: string, message: string) => `${tool} asks: ${message}`,
    forApprover: (requester: string, title: string) => `${requester} needs your approval: ${title}`,
    sentTo: (people: string[]) => `Waiting for approval from ${people.join(', ')}.`,
    nudge: (requester: string, title: string) => `${requester} is still waiting for your decision: ${title}`,
    noSecondPerson: (tool: string) =>
      `${tool} needs a second person’s approval, and there is nobody else to ask. An admin can name approvers in the config.`,
  },

  /** What may be typed in place of pressing a question's button, in lower case. */
  typed: {
    yes: ['yes', 'y', 'yes please', 'yep', 'ok', 'okay', 'sure', 'add it'],
    no: ['no', 'n', 'no thanks', 'cancel', 'never mind', 'nevermind'],
    one: ['this one', 'just this one', 'only this one', 'this one only', 'this time', 'just this time', 'this'],
    all: ['all', 'all of them', 'every one', 'the series', 'the whole series'],
  },

  click: {
    gone: 'That button no longer works. Nothing was changed.',
    not_yours: 'Only the person who asked can use that button. Nothing was changed.',
    not_approver: 'Only this tool’s approvers can decide that. Nothing was changed.',
    already: 'That has already been dealt with.',
    expired: 'That request has expired. Nothing was changed; ask again if you still want it.',
    notSaved: 'Nothing was saved: I could not reach my database or Slack. Please try again in a moment.',
    notConfirmed: 'I cannot tell whether that was saved. If nothing follows, please try again.',
  },

  reply: {
    title: 'Reply',
    help: [
      'Write to me as you would to a colleague, in English or Chinese:',
      '• Prepare the weekly report tomorrow 10am, high priority',
      '• Remind me to stretch every weekday at 3pm',
      '• What’s overdue?  ·  Plan my day  ·  Move everything overdue to tomorrow',
      '• Remind @name to review the draft by Friday  ·  Remind #team every Monday at 10 to post updates',
      '',
      '`/todo TEXT` adds a to-do. Name one by its number or by words of its title:',
      '`/todo list`  `done`  `snooze`  `edit`  `delete`  `skip`  `pause`  `resume`  `undo`  `archive`  `plan`',
      '`/todo digest 08:30`  `digest now`  `digest off`  ·  `/todo team list` for a channel’s list',
      '`/todo export`  `export ics`  ·  upload a CSV here to import it',
      '`/errand tools` lists the connected tools  ·  `/errand tool SERVER.TOOL {json}` calls one',
      '`/errand status`  `/errand tasks`  `/errand skills`  ·  settings are in my Home tab',
    ].join('\n'),
    thanks: 'You’re welcome.',
    unknown: 'I did not understand that, so nothing was changed. Say “remind me to …”, or see /errand help.',
    unknownCommand: (name: string) => `There is no command “${name}”. /errand help lists what I can do.`,
    unknownName: (name: string) =>
      `I do not know who or where ${name} is. Pick the name from Slack’s list as you type it.`,
    needsChannel: 'A shared list belongs to a channel. Ask me there, or name the channel.',
    tooLong: (limit: number) =>
      `That is over the limit of ${figure(limit)} characters, so nothing was done. Send a shorter message.`,
    tooMany: (limit: number) =>
      `That is over the limit of ${limit} requests a minute, so this one was not done. Wait a minute and send it again.`,
    stillWaiting: 'I am still waiting for your answer. Press one of the buttons above.',
    editWhileWaiting:
      'My work on this message has not finished, so I left the edit alone. Edit it again once it has, or send a new message.',
  },

  step: {
    understand: 'Understand',
    check: 'Check',
    create: 'Create',
    setReminder: 'Set reminder',
    find: 'Find',
    update: 'Update',
    delete: 'Delete',
    read: 'Read',
    send: 'Send',
    ask: 'Ask',
  },
};
