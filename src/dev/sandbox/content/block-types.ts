/** Block Kit as the sandbox reads it: one loose shape per kind, since `validate.ts` has already checked the details. */

export interface TextObject {
  type: 'plain_text' | 'mrkdwn';
  text: string;
  emoji?: boolean;
  verbatim?: boolean;
}

export interface Option {
  text: TextObject;
  value: string;
  description?: TextObject;
  url?: string;
}

export interface Confirmation {
  title: TextObject;
  text: TextObject;
  confirm: TextObject;
  deny: TextObject;
  style?: string;
}

export interface Control {
  type: string;
  action_id: string;
  text?: TextObject;
  value?: string;
  url?: string;
  style?: string;
  confirm?: Confirmation;
  accessibility_label?: string;
  placeholder?: TextObject;
  options?: Option[];
  option_groups?: { label: TextObject; options: Option[] }[];
  initial_option?: Option;
  initial_options?: Option[];
  initial_value?: string;
  initial_date?: string;
  initial_time?: string;
  multiline?: boolean;
  min_length?: number;
  max_length?: number;
  positive_button?: Option;
  negative_button?: Option;
}

export interface Image {
  type: 'image';
  alt_text: string;
}

export interface InputBlock {
  type: 'input';
  block_id: string;
  label: TextObject;
  element: Control;
  hint?: TextObject;
  optional?: boolean;
}

export interface Inline {
  type: string;
  text?: string;
  url?: string;
  name?: string;
  user_id?: string;
  usergroup_id?: string;
  channel_id?: string;
  range?: string;
  style?: { bold?: boolean; italic?: boolean; strike?: boolean; code?: boolean };
}

export interface RichList {
  type: 'rich_text_list';
  style: 'bullet' | 'ordered';
  elements: { elements: Inline[] }[];
  indent?: number;
  offset?: number;
  border?: number;
}

export interface RichText {
  type: 'rich_text';
  elements: (
    | RichList
    | { type: 'rich_text_section' | 'rich_text_quote' | 'rich_text_preformatted'; elements: Inline[] }
  )[];
}

export interface Table {
  type: 'table';
  rows: (RichText | { type: 'raw_text'; text: string })[][];
  column_settings?: ({ align?: 'left' | 'center' | 'right' } | null)[];
}

export type Block =
  | InputBlock
  | ({ block_id: string } & (
      | { type: 'header'; text: TextObject }
      | { type: 'section'; text?: TextObject; fields?: TextObject[]; accessory?: Control | Image }
      | { type: 'context'; elements: (TextObject | Image)[] }
      | { type: 'actions'; elements: Control[] }
      | { type: 'context_actions'; elements: Control[] }
      | { type: 'markdown'; text: string }
      | { type: 'divider' }
      | Image
      | RichText
      | Table
      | { type: 'task_card' | 'plan' }
    ));

export interface ViewContent {
  type: 'home' | 'modal';
  blocks: Block[];
  title?: TextObject;
  submit?: TextObject;
  close?: TextObject;
  callback_id?: string;
  private_metadata?: string;
  external_id?: string;
  notify_on_close?: boolean;
}

export interface View extends ViewContent {
  id: string;
  hash: string;
  /** What the last submission was told, by block id. */
  errors?: Record<string, string>;
}

/** What a person entered in a modal, by block id. */
export type FormValues = Record<string, string | string[] | null>;
