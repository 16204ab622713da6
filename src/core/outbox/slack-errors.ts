/**
 * Slack's errors that no repeat of the call will change, by what stands in the way. Every other error is waited out:
 * an outage, a migration, a limit, a token or a setting of the app that an admin can mend, and any that is new.
 */
const PERMANENT = {
  archived: ['is_archived', 'channel_is_archived', 'is_inactive'],
  absent: ['not_in_channel', 'channel_not_found', 'invalid_channel'],
  restricted: [
    'restricted_action',
    'restricted_action_read_only_channel',
    'restricted_action_thread_only_channel',
    'restricted_action_non_threadable_channel',
    'restricted_action_thread_locked',
    'posting_to_channel_denied',
    'slack_connect_file_link_sharing_blocked',
    'slack_connect_canvas_sharing_blocked',
    'slack_connect_lists_sharing_blocked',
  ],
  gone: ['thread_not_found', 'cannot_reply_to_message', 'message_not_found', 'expired_url', 'used_url'],
  person: [
    'user_not_found',
    'user_not_visible',
    'user_disabled',
    'user_not_in_channel',
    'cannot_dm_bot',
    'invalid_user_combination',
    'app_access_restricted',
  ],
  locked: [
    'cant_update_message',
    'edit_window_closed',
    'block_mismatch',
    'cant_delete_message',
    'compliance_exports_prevent_deletion',
  ],
  file: [
    'file_uploads_disabled',
    'file_uploads_except_images_disabled',
    'file_upload_size_restricted',
    'file_type_not_allowed',
    'blocked_file_type',
    'storage_limit_reached',
    'snippet_too_large',
  ],
  content: [
    'invalid_blocks',
    'invalid_blocks_format',
    'msg_too_long',
    'msg_blocks_too_long',
    'view_too_large',
    'no_text',
  ],
};

export type Obstacle = keyof typeof PERMANENT;

const OBSTACLES = new Map(
  Object.entries(PERMANENT).flatMap(([obstacle, codes]) => codes.map((code) => [code, obstacle as Obstacle] as const)),
);

/** Null unless the error is known to be permanent. */
export function obstacleOf(code: string | null): Obstacle | null {
  return OBSTACLES.get(code ?? '') ?? null;
}

/** Nobody can invite Errand to a DM or unarchive it, so there these errors are about the person. */
export function obstacleInDirect(code: string): Obstacle | null {
  const obstacle = obstacleOf(code);
  return obstacle === 'absent' || obstacle === 'archived' ? 'person' : obstacle;
}

/** Slack may have carried the call out all the same. Null is a call that got no answer. */
export function isUncertain(code: string | null): boolean {
  return code === null || ['internal_error', 'fatal_error', 'request_timeout', 'service_unavailable'].includes(code);
}
