import { bb, type Dialog } from './api';

interface TextDialog {
  id: string;
  title: string;
  /** Pairs of a heading and its text. Neither is read as HTML or Markdown. */
  rows: [string, string][];
  /** The last one is what Enter, Escape and the close button press. */
  buttons: string[];
  onButton?(index: number): void;
}

function element(tag: string, text: string, style: string): HTMLElement {
  const node = document.createElement(tag);
  node.textContent = text;
  node.style.cssText = style;
  return node;
}

export function showTextDialog(options: TextDialog): Dialog {
  const last = options.buttons.length - 1;
  const dialog = new bb.Dialog(options.id, {
    title: options.title,
    width: 560,
    lines: options.rows.flatMap(([heading, text]) => [
      element('div', heading, 'color: var(--color-subtle_text)'),
      element('p', text, 'margin: 0 0 12px; overflow-wrap: anywhere; user-select: text'),
    ]),
    buttons: options.buttons,
    confirmIndex: last,
    cancelIndex: last,
    cancel_on_click_outside: false,
    onButton: (index) => options.onButton?.(index),
  });
  dialog.show();
  return dialog;
}
