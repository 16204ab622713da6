import { z } from 'zod';
import { hideSecrets } from '../../../lib/text/secrets.ts';
import { Refusal } from '../../errors.ts';
import type { Services } from '../../services.ts';
import { defineWorkflow } from '../../tasks/define-workflow.ts';
import { findCall } from '../../tasks/store/asks.ts';
import { isColleague } from '../../tasks/who-may.ts';
import type { CallRecord } from '../../types/tool.ts';
import type { Part } from '../../types/view.ts';
import type { Workflow } from '../../types/workflow.ts';
import { formatDuration } from '../../wording/format.ts';
import { localized, messages } from '../../wording/index.ts';
import { DOT } from '../../wording/view-parts.ts';
import { wholeResult } from '../large-results.ts';
import { showArguments, showResult } from './output.ts';

/** The Details button of a call on a card. */
export function toolDetails(services: Services): Workflow {
  const { db, host } = services;
  return defineWorkflow<{ call: string }>({
    name: 'tool.details',
    version: 1,
    significance: 'chore',
    title: localized((t) => t.tools.detailsTitle),
    risk: 'read',
    // Approvers may read a call too, and so may colleagues in its channel.
    anyoneMayClick: true,
    input: z.object({ call: z.string() }),
    start: 'read',
    label: localized((t) => t.step.read),
    async run(task, input) {
      const t = messages(task.language).tools;
      const { person, workflows, peopleIn } = task;
      const [taskId = ''] = input.call.split('.');
      const who = { workspace: person.workspace, person: person.id };
      const ofColleague = async (): Promise<CallRecord | undefined> => {
        const found = await db.selectFrom('toolCalls').selectAll().where('id', '=', input.call).executeTakeFirst();
        const mayRead =
          found &&
          !host.known(found.tool)?.personal &&
          (await isColleague({ ...services, workflows, peopleIn }, who, taskId));
        return mayRead ? found : undefined;
      };
      const call = (await findCall(db, person, input.call)) ?? (await ofColleague());
      if (!call) throw new Refusal(t.notYourCall);
      const { tool, args, status, ms, agent, result, cause } = call;
      const facts = [t.callStatus[status], status !== 'running' && formatDuration(ms), agent && t.byAgent(agent)];
      const parts: Part[] = [
        { kind: 'item', title: tool, detail: facts.filter(Boolean).join(DOT) },
        ...(await showArguments(task, args)),
      ];
      if (cause) parts.push({ kind: 'text', text: t.error, strong: true }, { kind: 'code', text: hideSecrets(cause) });
      if (result?.outcome === 'failed') {
        if (result.output)
          parts.push(...(await showResult(task, { outcome: 'done', output: result.output, text: '' })));
      } else if (result?.outcome === 'done') parts.push(...(await showResult(task, await wholeResult(db, result))));
      else if (result) parts.push({ kind: 'note', text: t.outcome[result.outcome](tool) });
      return { view: { summary: `${t.detailsTitle}: ${tool}`, parts } };
    },
  });
}
