import { deliveryEn } from './delivery.en.ts';

export const operationsEn = {
  delivery: deliveryEn,
  setAside:
    'Errand went down twice while working on this, so I set it aside. Nothing more of it will run unless you press Retry.',
  unfitConfig: (cause: string) =>
    `A server has listed its tools, and the config does not fit them. What is named here will be refused:\n${cause}`,
  badConfig: (cause: string) =>
    `The config file was changed, but cannot be used. Errand goes on with the last good one. Correct the file before the next restart.\n${cause}`,
  needsRestart: (settings: string) =>
    `The config file was reloaded, but the change to ${settings} takes effect only after a restart.`,
};
