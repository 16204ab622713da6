import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { messages } from '../../core/wording/index.ts';
import { isPublishing } from '../tokens/scope-hooks.ts';
import { remove } from './delete.ts';
import { list, listScreen } from './list.ts';
import { templateRule } from './rule.ts';
import { run } from './run.ts';
import { save } from './save.ts';

export function templatesFeature(parts: Pick<Parts, 'db' | 'workflows' | 'host' | 'config'>): Feature {
  const { db, workflows } = parts;
  const screen = listScreen(db);
  return {
    workflows: [save(db, workflows, (tool) => isPublishing(parts, tool)), run(db, workflows), remove(db), list(screen)],
    rules: [templateRule(db, workflows)],
    screens: { templates: screen },
    help: (language) => messages(language).templates.help,
  };
}
