import { fileURLToPath } from 'node:url';
import { agentWork, describeAgentWork, readAgentLog } from './agent-log.ts';

test('a log of version 1 opens, although a kill tore one of its lines', () => {
  const events = readAgentLog(fileURLToPath(new URL('fixtures/version-1', import.meta.url)));
  expect(agentWork(events).map(describeAgentWork)).toEqual([
    'claude: 1 tool call (1 denied), 2,100 tokens, $0.01',
  ]);
});
