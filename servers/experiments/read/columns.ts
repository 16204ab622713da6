import { isCondition } from '../conditions.ts';
import { isSetting, metricKey, natureOf } from '../contract/metrics.ts';
import { RESOURCE } from './run-builder.ts';

/** Within a role, the earlier pattern is the better column. */
const ROLES = {
  step: [
    /^(?:(?:train|trainer)_)?global_step$/,
    /^(?:(?:train|current)_)?(?:steps?|iters?|iterations?)$|^(?:步数|步|迭代)$/,
    /^(?:round|update|num_updates|timesteps|episode)$/,
  ],
  epoch: [/^(?:(?:train|trainer)_)?epoch$|^(?:轮次|轮数|轮)$/],
  time: [/^(?:timestamp|wall_time|datetime|时间戳?)$/, /^(?:time|date)$/],
  run: [
    /^(?:run|run_name|tags_mlflow_run_name|exp_id|exp_name|实验名称?)$/,
    /^(?:name|名称)$/,
    /^(?:run_id|trial|trial_id|variant)$/,
    /^(?:experiment|experiment_name|exp|实验)$/,
    /^(?:model|model_name|method|algorithm|模型|模型名称|方法)$/,
  ],
  metric: [/^(?:metric|metric_name|key|tag|指标)$/],
  value: [/^(?:value|metric_value|值|数值)$/],
  split: [/^(?:split|phase|mode|stage)$/],
  status: [/^(?:status|state|状态)$/],
};

export type Role = keyof typeof ROLES;

export interface Column {
  /** Without the run's name or MLflow's prefix. */
  name: string;
  role: Role | null;
  rank: number;
  /** W&B puts runs side by side, as "run - metric". */
  run: string | null;
  /** A data set, a seed or a fold. */
  isCondition: boolean;
  /** `either` is decided by its values. */
  holds: 'metric' | 'param' | 'either' | 'resource' | 'nothing';
}

export function columnOf(heading: string): Column {
  const [, run = null, given = heading] = /^(.+) - (.+)$/.exec(heading) ?? [];
  const [, group, name = given] =
    /^(metrics|params|config|hparams|hyperparameters|args|summary)\.(.+)$/.exec(given) ?? [];
  const key = metricKey(name);
  const column = { name, run, role: null, rank: 0, isCondition: run === null && isCondition(name) };
  // W&B's own columns start with an underscore, and each of its metrics has two twins.
  if (key === '' || /__M(?:IN|AX)$|^_(?!step|timestamp)|^Unnamed: /.test(name) || (run && name === '_step')) {
    return { ...column, holds: 'nothing' };
  }
  if (group && group !== 'metrics' && group !== 'summary') return { ...column, holds: 'param' };
  for (const [role, patterns] of Object.entries(ROLES)) {
    const rank = patterns.findIndex((pattern) => pattern.test(key));
    if (rank >= 0) return { ...column, role: role as Role, rank, holds: role === 'run' && !run ? 'param' : 'nothing' };
  }
  if (column.isCondition) return { ...column, holds: 'param' };
  if (natureOf(key).direction) return { ...column, holds: 'metric' };
  if (RESOURCE.test(key) || /param(?:eter)?s$|commit$/.test(key)) return { ...column, holds: 'resource' };
  return { ...column, holds: isSetting(key) && !/grad|norm/.test(key) ? 'param' : 'either' };
}
