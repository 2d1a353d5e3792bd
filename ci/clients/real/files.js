import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function editText(path, change) {
  write(path, change(existsSync(path) ? readFileSync(path, 'utf8') : ''));
}

/** `change` is given the file's value, or an empty object, and alters it. */
export function editJson(path, change) {
  editText(path, (text) => {
    const value = JSON.parse(text || '{}');
    change(value);
    return JSON.stringify(value, null, 2);
  });
}
