import { type AccessConfig, groupsNamed } from '../../core/config/access.ts';

/** An app that lacks these works everywhere else. */
export const GROUP_DM_SCOPES = ['mpim:history', 'mpim:read'];

/** docs/slack.md says what each is for. */
const SCOPES = [
  'app_mentions:read',
  'channels:history',
  'channels:read',
  'chat:write',
  'commands',
  'files:read',
  'files:write',
  'groups:history',
  'groups:read',
  'im:history',
  'im:write',
  ...GROUP_DM_SCOPES,
  'users:read',
];

export const MAKE_TODO_SHORTCUT = 'make_todo';

/** The fewest that this config needs. A new app also gets `usergroups:read`, so that people can ask a user group. */
export function scopesFor(config: { access: AccessConfig }): string[] {
  // Approvals name user groups too, wherever in the config they stand.
  const approvesByGroup = /"(?:by|approvers)":\[[^\]]*"S\w+"/.test(JSON.stringify(config));
  return approvesByGroup || groupsNamed(config).length > 0 ? [...SCOPES, 'usergroups:read'] : SCOPES;
}

/** Slack shows at most four. None needs a tool beyond Errand's own. */
const SUGGESTED_PROMPTS = [
  { title: 'Plan my day', message: 'Look at my to-dos and suggest an order for today.' },
  { title: 'What is slipping?', message: 'Which of my to-dos are overdue or at risk this week?' },
  { title: 'Draft a status update', message: 'Draft a short status update from what I finished this week.' },
  { title: 'What can you do?', message: 'What can you do for me, and with which tools?' },
];

const AGENT_VIEW = {
  agent_description: 'Answers questions, keeps your to-dos and uses your tools. It asks before anything risky.',
  suggested_prompts: SUGGESTED_PROMPTS,
};

/** `publicUrl` is where Slack reaches Errand over HTTP; without it the app uses Socket Mode. */
export function buildManifest(
  name: string,
  publicUrl: string | null,
  scopes = [...SCOPES, 'usergroups:read'],
  agent = false,
): object {
  const url = publicUrl ? `${publicUrl.replace(/\/$/, '')}/slack/events` : undefined;
  const command = (word: string, description: string, hint: string): object => ({
    command: word,
    description,
    usage_hint: hint,
    should_escape: true,
    url,
  });
  return {
    display_information: { name, description: 'Keeps your to-dos, and asks before anything risky.' },
    features: {
      bot_user: { display_name: name, always_online: true },
      app_home: { home_tab_enabled: true, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      ...(agent && { agent_view: AGENT_VIEW }),
      shortcuts: [
        {
          name: 'Make a to-do',
          type: 'message',
          callback_id: MAKE_TODO_SHORTCUT,
          description: 'Add this message to your list',
        },
      ],
      slash_commands: [
        command('/todo', 'Add, list and finish to-dos', 'send the report tomorrow 10am | list | done 3'),
        command('/errand', 'Ask Errand for something', 'help'),
      ],
    },
    oauth_config: { scopes: { bot: agent ? [...scopes, 'assistant:write'] : scopes } },
    settings: {
      socket_mode_enabled: !url,
      interactivity: { is_enabled: true, request_url: url },
      event_subscriptions: {
        request_url: url,
        bot_events: [
          // Slack shows its Stop button only to an app that takes this event.
          ...(agent ? ['agent_session_stopped'] : []),
          'app_home_opened',
          'app_mention',
          'app_uninstalled',
          'message.channels',
          'message.groups',
          'message.im',
          'message.mpim',
          'tokens_revoked',
          'user_change',
        ],
      },
    },
  };
}

export function creationLink(manifest: object): string {
  return `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(manifest))}`;
}
