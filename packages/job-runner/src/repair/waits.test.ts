import fc from 'fast-check';
import {
  approveWait,
  finishJob,
  type JobReport,
  nextAction,
  openWait,
  rejectWait,
  resume,
  START,
  startJob,
} from './machine.ts';

const ids = ['a', 'b', 'c', 'd'];
const stories = fc.record({
  gates: fc.subarray(ids, { minLength: 1 }),
  isChain: fc.boolean(),
  slots: fc.integer({ min: 1, max: 3 }),
  dice: fc.array(fc.nat(59), { minLength: 80, maxLength: 80 }),
});

test('whatever is repaired, rejected or killed, a run ends with each gate approved since the work last changed', () => {
  fc.assert(
    fc.property(stories, ({ gates, isChain, slots, dice }) => {
      const jobs = ids.map((id, index) => ({ id, needs: isChain && index > 0 ? [ids[index - 1]] : [] }));
      const plan = { jobs, gates, hasTriage: false, maxCycles: 100 };
      const roll = (sides: number) => (dice.pop() ?? sides - 1) % sides;
      const approved = new Set<string>();
      const resumed = new Set<string>();
      let position = START;
      for (let moves = 0; ; moves++) {
        expect(moves).toBeLessThan(1000);
        position = JSON.parse(JSON.stringify(position));
        const action = nextAction(plan, position, slots);
        const [asker] = openWait(position) ?? [];
        if (action.type === 'done' && !asker) break;
        if (roll(15) === 0) position = resume(plan, position).position;
        else if (action.type === 'done' && roll(3) === 0) position = rejectWait(plan, position, 'No');
        else if (action.type === 'done') {
          approved.add(asker!);
          position = approveWait(position);
        } else if (action.type === 'job') {
          const isApproved = position.waits?.[action.id]?.isApproved;
          resumed[isApproved ? 'add' : 'delete'](action.id);
          if (!isApproved)
            for (const id of isChain ? ids.slice(ids.indexOf(action.id)) : [action.id]) approved.delete(id);
          position = startJob(position, action.id);
        } else {
          const job = position.running[roll(position.running.length)];
          const restartFrom = ids[roll(ids.indexOf(job) + 1)];
          const progress = { results: {}, env: {}, paths: [] };
          const wait = { step: 'Ask', index: 0, restartFrom, question: { message: '?' }, progress };
          let report: JobReport = { status: 'success', proceedTo: ids[roll(4)] };
          if (gates.includes(job) && !resumed.has(job)) report = { status: 'waiting', wait };
          else if (roll(5) === 0) report = { status: 'fix', requests: [{ restartFrom, body: 'Broken' }] };
          position = finishJob(plan, position, job, report).position;
        }
      }
      expect(gates.filter((gate) => !approved.has(gate))).toEqual([]);
      expect([Object.keys(position.results).sort(), position.repair]).toEqual([ids, undefined]);
    }),
    { seed: 19, numRuns: 150 },
  );
});
