// `errand-bot/testing`: the whole bot in a test's own process, in the sandbox.
export {
  buttonLabels,
  documentedErrors,
  type Sandbox,
  type SandboxMessage,
  startSandbox,
  visibleText,
} from '../sandbox/index.ts';
export { type Bot, type BotOptions, GENERAL, MONDAY, RANDOM, startBot, TEAM } from './bot.ts';
export { everything, type Shown, type Teammate } from './teammate.ts';
export { until } from './until.ts';
