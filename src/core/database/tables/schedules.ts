import type { Schedule } from '../../../features/schedules/schedule.ts';
import type { Template } from '../../../features/templates/template.ts';

export interface ScheduleTables {
  schedules: Schedule;
  /** `key` is the name, whatever its case and spacing. */
  templates: Template & { key: string };
}
