/** What Slack leaves out of a message, or makes of it, and the rules need as the person saw it. */
import { waitAtMost } from '../../lib/async/deadline.ts';
import type { Chat } from '../types/chat.ts';
import type { Upload } from '../types/request.ts';
import type { WaitFor } from '../types/workflow.ts';

const NAMELESS_CHANNEL = /<#([CG]\w{1,30})\|?>/g;
/** A phone takes any run of digits and dashes for a number. */
const DATE_AS_PHONE = /<tel:[^<>|]{1,40}\|(20\d\d-(?:0\d|1[0-2])-[0-3]\d(?: \d\d?)?)>/g;
const NAMES_WAIT_MS = 2000;
const FILES_WAIT_MS = 10_000;

/** Slack may send a channel's token without its name, though the person typed one, perhaps as a tag. */
export async function filledText(chat: Chat, wireText: string, waitFor: WaitFor): Promise<string> {
  const text = wireText.replace(DATE_AS_PHONE, '$1');
  const ids = [...new Set([...text.matchAll(NAMELESS_CHANNEL)].map(([, id = '']) => id))];
  if (ids.length === 0) return text;
  const names = await waitFor(chat.names(ids, NAMES_WAIT_MS));
  return text.replace(NAMELESS_CHANNEL, (token, id: string) => (names.has(id) ? `<#${id}|${names.get(id)}>` : token));
}

/** In Slack Connect a file comes with no name. One that Slack will not describe stays so, and its download says why. */
export async function filledFiles(chat: Chat, files: Upload[], waitFor: WaitFor): Promise<Upload[]> {
  if (files.every(({ url }) => url)) return files;
  const filled = [...files];
  const lookups = files.map(async (file, index) => {
    filled[index] = await chat.describeFile(file);
  });
  await waitFor(waitAtMost(Promise.allSettled(lookups), FILES_WAIT_MS));
  return [...filled];
}
