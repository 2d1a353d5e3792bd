import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { test } from 'node:test';
import { parseConfig } from '../src/connection/config';
import { prove, verify } from '../src/connection/handshake';

const transcript = { port: 4000, diallerNonce: 'aa', listenerNonce: 'bb' };

test('a proof is the HMAC that the protocol describes', async () => {
  const expected = createHmac('sha256', 'sécret').update('dialler\neditor\n4000\naa\nbb').digest('hex');
  assert.equal(await prove('dialler', 'sécret', transcript), expected);
});

test('a proof holds for one secret, prover, port and pair of nonces', async () => {
  const proof = await prove('listener', 'secret', transcript);
  assert.ok(await verify('listener', 'secret', transcript, proof));
  assert.ok(!(await verify('listener', 'other', transcript, proof)));
  assert.ok(!(await verify('dialler', 'secret', transcript, proof)));
  for (const change of [{ port: 4001 }, { diallerNonce: 'ab' }, { listenerNonce: 'ba' }]) {
    assert.ok(!(await verify('listener', 'secret', { ...transcript, ...change }, proof)));
  }
  for (const bad of ['', proof.slice(0, 62), `${proof}zz`])
    assert.ok(!(await verify('listener', 'secret', transcript, bad)));
});

const parse = (text: string) => parseConfig(new TextEncoder().encode(text), 7);

test('a config file is read as people save it', () => {
  assert.deepEqual(parse('\ufeff{\r\n"port": "4000", "secret": "s", "other": 1}\r\n'), { port: 4000, secret: 's' });
  assert.deepEqual(parse('{"version": 1.0, "mode": "shared-secret", "secret": "s", "port": 65536}'), {
    port: 7,
    secret: 's',
  });
});

test('a config file needs a secret, and no other version or mode', () => {
  for (const text of [
    '',
    'null',
    '[]',
    '{"secret": ""}',
    '{"secret": 5}',
    '{"secret": "s", "version": 2}',
    '{"secret": "s", "mode": "open"}',
  ]) {
    assert.equal(parse(text), undefined, text);
  }
});
