export type { Block, FormValues, View } from './content/block-types.ts';
export { buttonLabels, optionLabels, visibleText } from './content/visible-text.ts';
export { documentedErrors } from './documented-errors.ts';
export type {
  Call,
  Channel,
  Delivery,
  Fault,
  MessageFilter,
  Person,
  SandboxFile,
  SandboxMessage,
  Trouble,
} from './model.ts';
export type { Sandbox, SandboxOptions } from './sandbox.ts';
export { startSandbox } from './start.ts';
