import { fence, type Message, readAttachment, type StepContext, type Upload } from '../../../index.ts';
import { excerpt, nextFindingId } from './findings.ts';
import type { Conversation, Running } from './job.ts';

const MAX_FILES = 10;
/** An image would make each checkpoint megabytes long, so a message holds only where it is. */
const IN_SLACK = 'upload:';

type FilePart = Extract<Exclude<Extract<Message, { role: 'user' }>['content'], string>[number], { type: 'file' }>;

/** What the person said, after the files that came with it. */
export async function userMessage(
  { task, job }: Running,
  work: Conversation,
  text: string,
  files: Upload[],
): Promise<Message> {
  if (files.length === 0) return { role: 'user', content: text };
  task.markReadOutside();
  const taken = files.slice(-MAX_FILES);
  const read = await task.waitFor(Promise.all(taken.map((file) => readAttachment(task.chat, file))));
  const note = (said: string, file: Upload, id?: string) =>
    ({ type: 'text', text: fence(said, { ...(id && { id }), file: file.name }) }) as const;
  const parts = taken.flatMap((file, index) => {
    const content = read[index];
    if (content?.kind === 'media') {
      const media: FilePart = {
        type: 'file',
        mediaType: content.mediaType,
        filename: file.name,
        data: IN_SLACK + JSON.stringify(file),
      };
      return [note('Attached next.', file), media];
    }
    if (content?.kind !== 'text') return [note(`It cannot be read: ${content?.why}`, file)];
    let found = job.findings.find((finding) => 'file' in finding && finding.file.id === file.id);
    if (!found) {
      found = { id: nextFindingId(job), title: file.name, file, outside: true };
      job.findings.push(found);
    }
    return [note(excerpt(work, found.id, content.text), file, found.id)];
  });
  const more = files.length > taken.length ? `[${files.length - taken.length} more files were not read.]\n` : '';
  return { role: 'user', content: [...parts, { type: 'text', text: more + text }] };
}

/** The messages as a model gets them, with each image's bytes. */
export function withMedia(task: StepContext, messages: Message[]): Promise<Message[]> {
  const loaded = messages.map(async (message): Promise<Message> => {
    if (message.role !== 'user' || typeof message.content === 'string') return message;
    const parts = message.content.map(async (part) => {
      if (part.type !== 'file' || typeof part.data !== 'string' || !part.data.startsWith(IN_SLACK)) return part;
      const content = await task.waitFor(readAttachment(task.chat, JSON.parse(part.data.slice(IN_SLACK.length))));
      return content.kind === 'media'
        ? { ...part, data: content.base64 }
        : ({ type: 'text', text: '[It can no longer be read.]' } as const);
    });
    return { ...message, content: await Promise.all(parts) };
  });
  return Promise.all(loaded);
}
