export interface TraceEvent {
  kind: 'request' | 'decision' | 'step' | 'hook' | 'tool' | 'model' | 'ask' | 'task';
  name: string;
  outcome: string;
  ms?: number;
  detail?: unknown;
}
