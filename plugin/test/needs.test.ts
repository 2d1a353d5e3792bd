import assert from 'node:assert/strict';
import { test } from 'node:test';
import { missingFrom } from '../src/blockbench/needs';

class Texture {
  get width(): number {
    throw new Error('No project is open.');
  }
}

test('a missing piece is named once, without its members', () => {
  const root = { Texture, Canvas: { updateCubeHighlights: () => undefined } };
  const needed = ['Texture.prototype.width', 'Texture.prototype.load', 'Timeline', 'Timeline.start', 'Canvas'];
  assert.deepEqual(missingFrom(root, needed), ['Texture.prototype.load', 'Timeline']);
});

test('a piece that has moved may be in either place', () => {
  assert.deepEqual(missingFrom({ updateCubeHighlights: () => undefined }, []), []);
  assert.deepEqual(missingFrom({ Canvas: {} }, []), ['Canvas.updateCubeHighlights or updateCubeHighlights']);
});
