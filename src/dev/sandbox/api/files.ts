import { z } from 'zod';
import { APP, randomId } from '../identity.ts';
import { SlackError } from '../slack-error.ts';
import { wireFile } from '../wire.ts';
import { joinedChannel, type Method, optional, required } from './arguments.ts';
import { postAsBot } from './bot-messages.ts';

const completedFiles = z.array(z.object({ id: z.string(), title: z.string().optional() })).min(1);

export const fileMethods: Record<string, Method> = {
  'files.info': (args, { files, baseUrl }) => {
    const file = files.get(required(args, 'file'));
    if (!file) throw new SlackError('file_not_found');
    return { file: wireFile(file, baseUrl) };
  },

  'files.getUploadURLExternal': (args, { files, baseUrl }) => {
    if (!(Number(required(args, 'length')) > 0)) {
      throw new SlackError('invalid_arguments', ['[ERROR] length must be greater than 0']);
    }
    const id = randomId('F');
    files.uploads.set(id, { name: required(args, 'filename') });
    return { file_id: id, upload_url: `${baseUrl}upload/${id}` };
  },

  'files.completeUploadExternal': (args, workspace) => {
    const { files, roster, baseUrl } = workspace;
    const listed = completedFiles.safeParse(args.files).data;
    if (!listed) throw new SlackError('invalid_arguments', ['[ERROR] files must be a list of ids']);
    const channelId = optional(args, 'channel_id');
    const channel = channelId && joinedChannel(roster, channelId).id;
    const shared = listed.map(({ id, title }) => {
      const upload = files.uploads.get(id);
      if (!upload?.content) throw new SlackError('file_not_found');
      return files.add({ id, title, name: upload.name, content: upload.content, user: APP.botUserId });
    });
    const comment = { text: args.initial_comment, blocks: args.blocks, thread_ts: args.thread_ts };
    if (channel) postAsBot(comment, { channel, files: shared }, workspace);
    for (const { id } of listed) files.uploads.delete(id);
    return { files: shared.map((file) => wireFile(file, baseUrl)) };
  },
};
