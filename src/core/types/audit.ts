import type { Identity } from './request.ts';

/** A write is `writing` before its call, and `wrote` once its outcome is known, whatever that is. */
const AUDIT_ACTIONS = [
  'approved',
  'rejected',
  'refused',
  'writing',
  'wrote',
  'published',
  'withdrawn',
  'confirmed_figure',
  'admin',
  'stepped_in',
  'locked',
  'unlocked',
  'changed_rota',
] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];

/** `person` is who acted, or was refused. An entry can never be erased, so its only free text is a title and a reason. */
export interface AuditEntry extends Identity {
  /** Recording an id again adds nothing. */
  id: string;
  at: Date;
  action: AuditAction;
  /** What was acted on: a tool, a draft's title. */
  subject: string;
  taskId: string | null;
  detail: Record<string, unknown>;
}
