import { CALLED_OFF, NOT_STARTED } from '../../domain/delivery.ts';
import { type Obstacle, obstacleOf } from '../../domain/slack-errors.ts';

const REMEDIES: Record<Obstacle, string> = {
  archived: 'The channel is archived. Have it unarchived, then try again.',
  absent: 'I am not in that channel, or it is gone. Invite me to it, then try again.',
  restricted: 'Posting there is restricted. Ask an admin to let me post there, or choose another place.',
  gone: 'The message or thread is no longer there. Ask again in a new message.',
  person: 'The account is deactivated, or may not use Errand. Ask an admin about it.',
  locked: 'The workspace does not let me change that message. Ask an admin to allow it, or to delete the message.',
  file: 'The workspace does not allow this upload, or its storage is full. Ask an admin to allow it, then try again.',
  content: 'Slack cannot show the text. Shorten or simplify it, then try again.',
};

export const deliveryEn = {
  cause(error: string): string {
    if (error === NOT_STARTED) return 'They may not use Errand for this, or it failed for them. Ask an admin about it.';
    if (error === CALLED_OFF) return 'It was cancelled.';
    const obstacle = obstacleOf(error);
    return obstacle ? `Slack refused it (${error}). ${REMEDIES[obstacle]}` : `The cause: ${error}.`;
  },
  directRefused: 'I could not answer in our DM.',
  file: (name: string) => `the file ${name}`,
  messageTo: (person: string) => `my message to ${person}`,
  theMessage: 'the message',
  refused: (what: string) => `I could not deliver ${what}.`,
  delayed: (what: string, error: string) => `Slack has not taken ${what} yet (${error}). I keep trying.`,
  notYet: 'Not delivered yet: Slack is delaying it. I keep trying, and will say when it has arrived.',
  fileForProgram: (name: string) => `Exported as ${name}.`,
  notPublished: (channel: string) => `The document did not reach ${channel}.`,
  partlyPosted:
    'Its first part had been posted, and I am deleting that. If Slack refuses that too, the admins are told.',
  notWithdrawn: (url: string) => `The document is still in the channel, in whole or in part (${url}).`,
  notOnRecord: 'I no longer have its messages on record, so ask an admin to delete them.',

  directOf: (person: string) => `the DM of ${person}`,
  homeOf: (person: string) => `the App Home of ${person}`,
  undelivered: (days: number) => `Undelivered in the last ${days} days, since Slack refused them for good:`,
  waiting: 'Waiting for Slack, and still being tried:',
  trouble: (count: number, place: string, error: string) =>
    `• ${count} ${count === 1 ? 'message' : 'messages'} to ${place}: ${error}`,
  morePlaces: (count: number) => `…and ${count} more.`,
  forAdmins: 'Some messages have not reached Slack. They are kept, and /errand status shows how things stand.',
};
