export type ModelFailure = 'rate_limited' | 'unavailable' | 'rejected' | 'unreadable' | 'timed_out';

/** One request to a provider. A second try is another row. */
export interface ModelCallsTable {
  id: string;
  workspace: string;
  person: string;
  taskId: string;
  agent: string;
  model: string;
  inputTokens: number;
  outputTokens: number;
  /** US dollars. Null when the model has no price in the config. */
  cost: number | null;
  ms: number;
  outcome: 'done' | 'truncated' | 'cancelled' | ModelFailure;
  createdAt: Date;
}

export interface ModelTables {
  modelCalls: ModelCallsTable;
}
