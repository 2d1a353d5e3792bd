import assert from 'node:assert/strict';
import { test } from 'node:test';
import { proposalRows } from '../src/scope/wording';

const texts = (path: string, reason: string | null) => proposalRows(path, reason).map(([, text]) => text);

test('control characters, direction marks and runs of space become one space', () => {
  assert.deepEqual(texts('/a\u202e\nb', ' x\t\u0007 \r\n<b>y</b> ').slice(0, 2), ['/a b', 'x <b>y</b>']);
});

test('the path is whole, and a reason is cut after 300 characters', () => {
  const path = '/long'.repeat(200);
  assert.deepEqual(texts(path, '🐼'.repeat(300)).slice(0, 2), [path, '🐼'.repeat(300)]);
  assert.equal(texts(path, '🐼'.repeat(301))[1], `${'🐼'.repeat(300)}…`);
  assert.equal(texts(path, null)[1], '(none given)');
});
