import { defineFeature } from '../../index.ts';
import { cancelWaitingRule } from './cancel-waiting.ts';
import { followUpRule } from './rule.ts';
import { typedAnswerRule } from './typed-answer.ts';

/** Replies that lean on what came before: an answer to a question, "undo", "delete it". */
export const followUpsFeature = defineFeature({
  name: 'follow-ups',
  uses: ['todos', 'drafts'],
  setUp: (services) => ({
    earlyRules: [cancelWaitingRule(services.db), typedAnswerRule(services.db)],
    lateRules: [followUpRule(services)],
  }),
});
