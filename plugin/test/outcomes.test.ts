import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Outcomes } from '../src/calls/outcomes';
import { REMEMBERED_CALLS, type Outcome } from '../src/protocol';

const succeed = () => Promise.resolve<Outcome>({ ok: null });
const fail = () => Promise.resolve<Outcome>({ error: { code: 'E_TIMEOUT', message: '' } });

test('a repeated change runs once, and a repeated read twice', async (context) => {
  const outcomes = new Outcomes();
  const run = context.mock.fn(succeed);
  await Promise.all([outcomes.once('a', 1, true, run), outcomes.once('a', 1, true, run)]);
  assert.equal(run.mock.callCount(), 1);
  await Promise.all([
    outcomes.once('b', 1, true, run),
    outcomes.once('a', 2, false, run),
    outcomes.once('a', 2, false, run),
  ]);
  assert.equal(run.mock.callCount(), 4);
});

test('recall tells what it knows, and no more', async () => {
  const outcomes = new Outcomes();
  await outcomes.once('a', 5, true, succeed);
  await outcomes.once('a', 6, true, fail);
  const running = outcomes.once('a', 8, true, succeed);
  const recalled = () => [4, 5, 6, 7, 8].map((call) => outcomes.recall('a', call));
  assert.deepEqual(recalled(), ['unknown', 'applied', 'not_applied', 'not_applied', 'running']);
  await running;
  for (let call = 0; call < REMEMBERED_CALLS; call++) await outcomes.once('b', call, true, succeed);
  assert.deepEqual(recalled(), Array(5).fill('unknown'));
});
