export const COUNTS = {
  lost: 'requests lost',
  repeated: 'effects repeated',
  doubled: 'messages doubled',
  unapproved: 'writes without approval',
  stuck: 'tasks stuck',
  untrue: 'receipts untrue',
} as const;
export type Count = keyof typeof COUNTS;

export interface Finding {
  count: Count;
  what: string;
}
