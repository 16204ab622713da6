import { sql } from 'kysely';
import { defineFeature } from '../../index.ts';
import { experimentAnalyst } from './explain.ts';
import { experimentReport } from './report.ts';
import { reportRule } from './rule.ts';
import { wording } from './wording.ts';

export const experimentsFeature = defineFeature({
  name: 'experiments',
  uses: ['memory'],
  wording,
  agents: [experimentAnalyst],
  tables: { ownRows: { experiment_reports: (person) => sql`place = ${person}` } },
  setUp: (services) => ({
    workflows: [experimentReport(services)],
    rules: [reportRule(services.chat)],
    helpTopic: 'documents',
    help: (language) => services.words(language).experiments.help,
  }),
});
