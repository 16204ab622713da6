/** Errors that Slack documents for every method. */
const ANY_METHOD = [
  'access_denied',
  'accesslimited',
  'account_inactive',
  'ekm_access_denied',
  'enterprise_is_restricted',
  'fatal_error',
  'internal_error',
  'invalid_auth',
  'missing_scope',
  'no_permission',
  'not_allowed_token_type',
  'not_authed',
  'org_login_required',
  'ratelimited',
  'request_timeout',
  'service_unavailable',
  'team_access_not_granted',
  'team_added_to_org',
  'token_expired',
  'token_revoked',
  'two_factor_setup_required',
];

const CHANNEL = ['channel_not_found', 'is_archived', 'not_in_channel'];

/** The methods that the page offers to refuse, with the errors of their own that do not depend on the arguments. */
const BY_METHOD: Record<string, string[]> = {
  'chat.postMessage': [
    ...CHANNEL,
    'cannot_reply_to_message',
    'invalid_blocks',
    'message_limit_exceeded',
    'messages_tab_disabled',
    'msg_blocks_too_long',
    'rate_limited',
    'restricted_action',
    'restricted_action_non_threadable_channel',
    'restricted_action_read_only_channel',
    'restricted_action_thread_locked',
    'restricted_action_thread_only_channel',
  ],
  'chat.postEphemeral': [...CHANNEL, 'invalid_blocks', 'restricted_action', 'user_not_in_channel'],
  'chat.update': [...CHANNEL, 'cant_update_message', 'edit_window_closed', 'invalid_blocks', 'message_not_found'],
  'chat.startStream': [...CHANNEL, 'restricted_action'],
  'chat.appendStream': ['message_not_found', 'message_not_in_streaming_state'],
  'chat.stopStream': ['message_not_found', 'message_not_in_streaming_state'],
  'agents.sessions.setStatus': ['channel_not_found'],
  'chat.delete': ['cant_delete_message', 'channel_not_found', 'message_not_found'],
  'conversations.open': ['user_disabled', 'user_not_found', 'user_not_visible'],
  'conversations.info': ['channel_not_found'],
  'conversations.members': ['channel_not_found', 'fetch_members_failed'],
  'conversations.history': ['channel_not_found', 'not_in_channel'],
  'conversations.replies': ['channel_not_found', 'thread_not_found'],
  'users.info': ['user_not_found', 'user_not_visible'],
  'users.list': ['limit_required'],
  'usergroups.users.list': ['no_such_subteam', 'plan_upgrade_required'],
  'views.open': ['expired_trigger_id', 'view_too_large'],
  'views.publish': ['not_enabled', 'view_too_large'],
  'files.info': ['file_deleted', 'file_not_found', 'not_visible'],
  'files.getUploadURLExternal': ['file_upload_size_restricted', 'file_uploads_disabled', 'storage_limit_reached'],
  'files.completeUploadExternal': ['channel_not_found', 'not_in_channel', 'posting_to_channel_denied'],
};

export const REFUSABLE_METHODS = Object.keys(BY_METHOD);

export function documentedErrors(method: string): string[] {
  return [...(BY_METHOD[method] ?? []), ...ANY_METHOD];
}
