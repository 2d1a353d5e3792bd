import assert from 'node:assert/strict';
import { test } from 'node:test';
import { below, normalise, parentOf, scopeRoot } from '../src/scope/paths';

test('paths are resolved as text, keeping drives and shares', () => {
  const cases: [string, string | undefined][] = [
    [' /a//b/./c/../d/ ', '/a/b/d'],
    ['/a/../../b', '/b'],
    ['C:\\mods\\..\\..\\pack', 'C:/pack'],
    ['c:', 'C:/'],
    ['\\\\wsl.localhost\\Ubuntu\\home\\..\\..\\etc', '//wsl.localhost/Ubuntu/etc'],
    ['///a/b', '/a/b'],
    ['a/b', undefined],
    ['C:a', undefined],
    ['', undefined],
  ];
  for (const [given, expected] of cases) assert.equal(normalise(given), expected, given);
  assert.equal(parentOf('C:/mod/a.json'), 'C:/mod');
});

test('a scope is an absolute path of this host, below a root', () => {
  assert.equal(scopeRoot('D:\\mod\\', true), 'D:/mod');
  assert.equal(scopeRoot('\\\\server\\share\\mod', true), '//server/share/mod');
  assert.equal(scopeRoot('/home/mod', false), '/home/mod');
  const refused: [string, boolean][] = [
    ['mod', false],
    ['/', false],
    ['/a/..', false],
    ['D:/mod', false],
    ['D:\\', true],
    ['/mod', true],
    ['//server/share', true],
  ];
  for (const [path, windows] of refused)
    assert.throws(() => scopeRoot(path, windows), { code: 'E_INVALID_PARAMS' }, path);
});

test('containment goes by whole segments and heeds case', () => {
  assert.deepEqual(below('C:/mod', 'a\\b.json'), { path: 'C:/mod/a/b.json', segments: ['a', 'b.json'] });
  assert.deepEqual(below('/a/mod', '../mod'), { path: '/a/mod', segments: [] });
  for (const path of ['..', '../mod-private/x', '/a/modx', '/a/MOD/x', 'C:/a/mod/x', '//a/mod/x']) {
    assert.throws(() => below('/a/mod', path), { code: 'E_PATH_OUTSIDE_SCOPE' }, path);
  }
});

test('a drive may be in either case, or as Git Bash writes it', () => {
  for (const root of ['c:/mod', 'C:\\mod', '/c/mod']) {
    assert.equal(scopeRoot(root, true), 'C:/mod');
    assert.deepEqual(below('C:/mod', `${root}/a`), { path: 'C:/mod/a', segments: ['a'] });
  }
  assert.throws(() => scopeRoot('/c', true), { code: 'E_INVALID_PARAMS' });
  assert.equal(below(scopeRoot('/c/mod', false), '/c/mod/a').path, '/c/mod/a');
});

test('hidden names are out of reach below the root, but not in it', () => {
  for (const path of ['.env', '.git/config', 'a/.claude/b', 'a/../.env']) {
    assert.throws(() => below('/mod', path), { code: 'E_PATH_OUTSIDE_SCOPE' }, path);
  }
  assert.deepEqual(below('/.minecraft', './a.b').segments, ['a.b']);
});

test('reserved names are refused below the root, but not in it', () => {
  for (const path of ['', ' ', 'a:b', 'x/con', 'NUL.tar.gz', 'aux .txt', 'com9/x', 'a\0b', 'a.txt.', 'a./b', 'a /b']) {
    assert.throws(() => below('/mod', path), { code: 'E_INVALID_PARAMS' }, path);
  }
  for (const path of ['console', 'com0', 'com10', 'a.con']) assert.deepEqual(below('/aux/a:b', path).segments, [path]);
});
