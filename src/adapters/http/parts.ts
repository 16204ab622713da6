import type { Parts } from '../../core/services.ts';
import type { Desk } from '../../core/tasks/task-service.ts';
import type { Hook } from '../../core/types/hook.ts';

/** What `main.ts` has built. Each group of routes picks what it needs. */
export interface HttpParts extends Parts {
  desk: Desk;
  hooks: Hook[];
  workspace: string;
  /** The data folder. */
  home: string;
}
