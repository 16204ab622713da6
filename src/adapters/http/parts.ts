import type { TableRules } from '../../core/data/table-rules.ts';
import type { Services } from '../../core/services.ts';
import type { TaskService } from '../../core/tasks/task-service.ts';
import type { Hook } from '../../core/types/hook.ts';
import type { Workflows } from '../../core/types/workflow.ts';

/** What `main.ts` has built. Each group of routes picks what it needs. */
export interface HttpParts extends Services {
  desk: TaskService;
  hooks: Hook[];
  workflows: Workflows;
  tables: TableRules[];
  /** The data folder. */
  home: string;
}
