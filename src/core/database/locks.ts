/** The keys of Errand's advisory locks, which PostgreSQL keeps apart for each database. */
export const LOCKS = {
  /** Each connection shares it for life, so whoever gets it alone knows that no other Errand is there. */
  inUse: 0x657272_01,
  migrating: 0x657272_02,
  installingQueue: 0x657272_03,
} as const;
