import type { StepContext } from '../types/workflow.ts';
import { localized } from '../wording/index.ts';

export interface Sent {
  /** What `task.post` or `task.tell` returned. */
  message: string;
  receipt: string;
}

/** A last state, which gives the receipt once Slack has the message. Retry sends the same message again. */
export const receiptOnDelivery = {
  label: localized((t) => t.step.send),
  async run(task: StepContext, { message, receipt }: Sent): Promise<{ done: string }> {
    await task.delivered(message);
    return { done: receipt };
  },
};
