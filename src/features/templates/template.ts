import type { Audience, Identity } from '../../index.ts';

export const MAX_TEMPLATES = 100;
export const MAX_PARAMETERS = 10;
export const MAX_TEMPLATE_NAME = 60;

/** A parameter stands wherever its example did in the task that was saved. */
export interface Parameter {
  name: string;
  example: string;
}

/** What a template runs. */
export interface Recipe {
  workflow: string;
  version: number;
  input: unknown;
  /** The request that was saved, as Slack sent it. */
  words: { command: string; text: string };
  audience: Audience;
}

export interface Template extends Identity {
  id: string;
  name: string;
  recipe: Recipe;
  parameters: Parameter[];
  createdAt: Date;
}
