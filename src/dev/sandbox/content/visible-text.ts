import type { Block, Control, Image, Inline, RichText, TextObject } from './block-types.ts';
import { controlsOf, initialValueOf, optionsOf } from './controls.ts';
import { decodeEntities, flatten, parseMrkdwn } from './mrkdwn.ts';

/** A message or a view. */
export interface Surface {
  text?: string;
  title?: TextObject;
  blocks?: Block[];
  files?: { name: string }[];
  errors?: Record<string, string>;
}

/** All that a reader sees, a line for each piece: no markup, and no fallback text where there are blocks. */
export function visibleText(surface: Surface | undefined): string {
  if (!surface) return '';
  const body = surface.blocks?.length ? surface.blocks.flatMap(linesOf) : [flatten(parseMrkdwn(surface.text ?? ''))];
  const files = (surface.files ?? []).map((file) => file.name);
  return [read(surface.title), ...body, ...files, ...Object.values(surface.errors ?? {})].filter(Boolean).join('\n');
}

export function buttonLabels(surface: Surface | undefined): string[] {
  const controls = (surface?.blocks ?? []).flatMap(controlsOf);
  return controls.filter((control) => control.type === 'button').map((button) => read(button.text));
}

/** The labels inside overflow menus, selects, lists of choices and feedback buttons. */
export function optionLabels(surface: Surface | undefined): string[] {
  const options = (surface?.blocks ?? []).flatMap(controlsOf).flatMap(optionsOf);
  return options.map((option) => read(option.text));
}

export function read(text: TextObject | Image | undefined): string {
  if (!text) return '';
  if (text.type === 'image') return text.alt_text;
  return text.type === 'mrkdwn' ? flatten(parseMrkdwn(text.text)) : decodeEntities(text.text);
}

function linesOf(block: Block): string[] {
  const controls = controlsOf(block).flatMap(linesOfControl);
  switch (block.type) {
    case 'header':
      return [read(block.text)];
    case 'section':
      return [read(block.text), ...(block.fields ?? []).map(read), ...controls];
    case 'context':
      return block.elements.map(read);
    case 'actions':
      return controls;
    // Thumbs show no words.
    case 'context_actions':
      return [];
    case 'input':
      return [read(block.label), ...controls, read(block.hint)];
    case 'markdown':
      return [decodeEntities(block.text)];
    case 'image':
      return [block.alt_text];
    case 'rich_text':
      return linesOfRichText(block);
    case 'table':
      return block.rows.map((row) =>
        row.map((cell) => (cell.type === 'raw_text' ? cell.text.trim() : linesOfRichText(cell).join(' '))).join(' | '),
      );
    default:
      return nestedText(block);
  }
}

export function readInline({ type, text, url, name, user_id, usergroup_id, channel_id, range }: Inline): string {
  if (type === 'emoji') return `:${name}:`;
  if (type === 'channel') return `#${channel_id}`;
  return text ?? url ?? `@${user_id ?? usergroup_id ?? range}`;
}

/** List items have their bullets or numbers, and two spaces for each level. */
function linesOfRichText({ elements }: RichText): string[] {
  return elements.flatMap((passage) => {
    if (passage.type !== 'rich_text_list') return passage.elements.map(readInline).join('');
    const { style, indent = 0, offset = 0 } = passage;
    return passage.elements.map((item, index) => {
      const mark = style === 'bullet' ? '•' : `${offset + index + 1}.`;
      return `${'  '.repeat(indent)}${mark} ${item.elements.map(readInline).join('')}`;
    });
  });
}

function linesOfControl(control: Control): string[] {
  if (control.type === 'button') return [read(control.text)];
  if (control.type === 'checkboxes' || control.type === 'radio_buttons') {
    return optionsOf(control).map((option) => read(option.text));
  }
  return [read(control.initial_option?.text) || String(initialValueOf(control) ?? read(control.placeholder))];
}

function nestedText(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  return Object.entries(node).flatMap(([key, value]) =>
    typeof value === 'string' && (key === 'text' || key === 'title') ? [value] : nestedText(value),
  );
}
