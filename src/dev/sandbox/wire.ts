/** The sandbox's records in the shapes that Slack sends. */
import { extname } from 'node:path';
import { DateTime } from 'luxon';
import type { View } from './content/block-types.ts';
import { APP } from './identity.ts';
import type { Person, SandboxFile, SandboxMessage } from './model.ts';
import { teamOf } from './state/roster.ts';

export type Wire = Record<string, unknown>;

const MIME_TYPES: Record<string, string> = {
  csv: 'text/csv',
  docx: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  html: 'text/html',
  ics: 'text/calendar',
  jpg: 'image/jpeg',
  json: 'application/json',
  md: 'text/markdown',
  pdf: 'application/pdf',
  png: 'image/png',
  txt: 'text/plain',
};

export function wireMessage(message: SandboxMessage, baseUrl: string): Wire {
  const { user, ts, thread_ts, text, blocks, metadata, files, bot_id, editedTs } = message;
  return {
    type: 'message',
    team: APP.teamId,
    user,
    ts,
    thread_ts,
    text,
    blocks,
    metadata,
    ...(message.stream && { streaming_state: message.stream }),
    attachments: message.attachments,
    ...(bot_id && { bot_id, app_id: APP.id }),
    ...(message.app && { bot_id: 'B0OTHER', app_id: 'A0OTHER', bot_profile: { id: 'B0OTHER', name: message.app } }),
    ...(files && { subtype: 'file_share', files: files.map((file) => wireFile(file, baseUrl)) }),
    ...(editedTs && { edited: { user, ts: editedTs } }),
  };
}

export function wireFile(file: SandboxFile, baseUrl: string): Wire {
  const filetype = extname(file.name).slice(1).toLowerCase();
  const url = `${baseUrl}files/${file.id}`;
  return {
    ...file,
    filetype: filetype || 'binary',
    mimetype: Object.hasOwn(MIME_TYPES, filetype) ? MIME_TYPES[filetype] : 'application/octet-stream',
    url_private: url,
    url_private_download: url,
    permalink: `${baseUrl}page/files/${file.id}`,
  };
}

/** All that an event in a Slack Connect channel says of a file. */
export function wireFileStub({ id, user }: SandboxFile): Wire {
  return { id, user, mode: 'file_access', file_access: 'check_file_info' };
}

/** `homeEnterprise` is the organisation of the sandbox's own workspace, if it has one. */
export function wireUser(person: Person, now: Date, homeEnterprise?: string): Wire {
  const enterprise_id = teamOf(person) === APP.teamId ? homeEnterprise : person.enterpriseId;
  const name = person.displayName ?? person.name;
  const local = DateTime.fromJSDate(now, { zone: person.tz }).setLocale('en-US');
  return {
    id: person.id,
    team_id: teamOf(person),
    name: person.name,
    real_name: name,
    profile: { real_name: name, display_name: name, team: teamOf(person) },
    deleted: person.deactivated ?? false,
    is_bot: person.id === APP.botUserId || person.bot === true,
    ...(enterprise_id && { enterprise_user: { id: person.id, enterprise_id, teams: [teamOf(person)] } }),
    is_restricted: person.guest ?? false,
    is_ultra_restricted: false,
    ...(person.tz && { tz: person.tz, tz_label: local.offsetNameLong, tz_offset: local.offset * 60 }),
  };
}

export function localeOf(person: Person): string {
  return person.locale ?? 'en-US';
}

export function wireView({ errors: _, ...view }: View, values: Wire = {}): Wire {
  const owner = { team_id: APP.teamId, app_id: APP.id, bot_id: APP.botId };
  return { callback_id: '', private_metadata: '', ...view, ...owner, state: { values } };
}
