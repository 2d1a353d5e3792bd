import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Clients } from '../src/calls/clients';
import { CLIENT_GRACE_MS } from '../src/protocol';
import { Grants, type Memory } from '../src/scope/grants';

function granted(memory: Memory = { path: null }) {
  const grants = new Grants<string>(memory);
  grants.propose({ client: 'a', path: '/mod', withdrawn: () => assert.fail('It was answered.') });
  grants.settle('key');
  return grants;
}

test('a grant belongs to the client that asked', () => {
  const grants = granted();
  assert.equal(grants.access('a').access, 'key');
  assert.deepEqual(grants.status('b'), { state: 'unconfirmed' });
  assert.throws(() => grants.access('b'), { code: 'E_SCOPE_NOT_CONFIRMED' });
});

test("a proposal suspends only its own client's grant, and its failure restores it", () => {
  const grants = granted();
  const proposal = { client: 'b', path: '/other', withdrawn: () => assert.fail('It was answered.') };
  grants.propose(proposal);
  assert.equal(grants.access('a').path, '/mod');
  assert.throws(() => grants.propose({ ...proposal, client: 'a' }), { code: 'E_INVALID_PARAMS' });
  grants.settle();
  grants.propose({ ...proposal, client: 'a' });
  assert.throws(() => grants.access('a'), { code: 'E_SCOPE_NOT_CONFIRMED' });
  grants.settle();
  assert.deepEqual(grants.overview(), [{ state: 'confirmed', normalized_path: '/mod' }, { state: 'unconfirmed' }]);
});

test('revoking ends every grant and the proposal, which a late answer cannot revive', (context) => {
  const memory = { path: null };
  const grants = granted(memory);
  const withdrawn = context.mock.fn();
  grants.propose({ client: 'b', path: '/other', withdrawn });
  grants.revokeAll();
  grants.settle('late');
  assert.equal(withdrawn.mock.callCount(), 1);
  for (const client of ['a', 'b']) assert.throws(() => grants.access(client), { code: 'E_SCOPE_REVOKED' });
  assert.equal(memory.path, null);
});

test('the remembered path gives no access', () => {
  const memory = { path: null };
  granted(memory).close();
  assert.throws(() => new Grants(memory).access('a'), { code: 'E_SCOPE_EXPIRED', details: { previous_path: '/mod' } });
});

test("a grant outlives a dropped socket, but not the client's grace", () => {
  const grants = granted();
  let now = 0;
  const clients = new Clients(
    (client) => grants.expire(client),
    () => now,
  );
  clients.heardFrom('a');
  clients.setProject('a', 'tab');
  assert.ok(clients.isAnothers('b', 'tab'));
  for (const attached of [[], ['a'], [], []]) {
    clients.setAttached(attached);
    now += CLIENT_GRACE_MS / 2 - 1;
  }
  clients.heardFrom('b');
  assert.ok(!clients.isSole('b') && !clients.isAnothers('b', 'tab') && clients.isSole('a'));
  assert.equal(grants.status('a').state, 'confirmed');

  now += 2;
  clients.heardFrom('a');
  assert.ok(clients.isSole('b') && !clients.isAnothers('b', 'tab'));
  assert.throws(() => grants.access('a'), { code: 'E_SCOPE_EXPIRED' });
});
