// The bot and `errand parse` both go by these. They are not in `workflows/`, which `errand parse` does not load.

/** The features that have rules, in the order in which those are tried. */
export const RULE_ORDER = ['schedules', 'templates', 'tools', 'memory', 'drafts', 'documents', 'experiments'] as const;
export type RuledFeature = (typeof RULE_ORDER)[number];

/** The word after `/errand` that starts each of these workflows. */
export const COMMAND_OF = {
  'admin.audit': 'audit',
  'admin.freeze': 'freeze',
  'admin.takeover': 'takeover',
  'admin.unfreeze': 'unfreeze',
  'code-change-summary': 'changes',
  console: 'console',
  cost: 'cost',
  memory: 'memory',
  prd: 'prd',
  report: 'report',
  'research-report': 'research',
  review: 'review',
  skills: 'skills',
  status: 'status',
  tasks: 'tasks',
  token: 'token',
  tool: 'tool',
  tools: 'tools',
} as const;
