import { type Obstacle, obstacleInDirect, obstacleOf } from '../outbox/slack-errors.ts';
import { CALLED_OFF, NOT_STARTED } from '../types/delivery.ts';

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
  cause(error: string, isDirect = false): string {
    if (error === NOT_STARTED) return 'They may not use Errand for this, or it failed for them. Ask an admin about it.';
    if (error === CALLED_OFF) return 'It was cancelled.';
    const obstacle = isDirect ? obstacleInDirect(error) : obstacleOf(error);
    return obstacle ? `Slack refused it (${error}). ${REMEDIES[obstacle]}` : `The cause: ${error}.`;
  },
  directRefused: 'I could not answer in our DM.',
  file: (name: string) => `the file ${name}`,
  messageTo: (person: string) => `my message to ${person}`,
  theMessage: 'the message',
  refused: (what: string) => `I could not deliver ${what}.`,
  delayed: (what: string, error: string) => `Slack has not taken ${what} yet (${error}). I keep trying.`,
  notYet: 'Not delivered yet: Slack is delaying it. I keep trying, and will say when it has arrived.',
  mayBeOut: 'It may have reached Slack all the same. If so I am undoing that, though a file cannot be taken back.',
  moved: (channel: string | null, error: string) =>
    `Slack refused this message in ${channel ?? 'its thread'} (${error}), so it is here, and nobody else has seen it.`,
  uninvited: 'I am not in this conversation, so only you see this. Invite me if everyone should.',
  leftOver: (channel: string, error: string) =>
    `An earlier version or part of your document is still in ${channel}: Slack would not let me take it down (${error}). Ask an admin to delete it.`,
  stillRemoving: (channel: string) =>
    `An earlier version or part of it is still in ${channel}. I keep trying to take it down.`,
  notRestored: (channel: string, error: string) =>
    `Your document in ${channel} may show as withdrawn: Slack would not let me put it back (${error}).`,
  fileForProgram: (name: string) => `Exported as ${name}.`,
  notPublished: (channel: string) => `The document did not reach ${channel}.`,
  partlyPosted: 'Its first part had been posted, and I am deleting that. If Slack refuses that too, I will tell you.',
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
