// Usage: mock-model.ts FOLDER COMMAND…
// Serves a model to all five agents while the command runs. It takes its turns from FOLDER/turns.json.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { DIALECTS, PORT, type Turn } from './dialects.ts';

const [folder = '', program = '', ...args] = process.argv.slice(2);
const script = join(folder, 'turns.json');

createServer(async (request, response) => {
  const dialect = DIALECTS.find(([path]) => path.test(request.url ?? ''))?.[1];
  if (!dialect) return void response.writeHead(404).end();
  const body = (await json(request).catch(() => ({}))) as { tools?: unknown[] };
  // A request that offers no tools is for a title, or the like.
  let turn: Turn | undefined = { say: 'A title' };
  if (body.tools?.length) {
    appendFileSync(join(folder, 'requests.ndjson'), `${JSON.stringify(body)}\n`);
    const turns = JSON.parse(readFileSync(script, 'utf8')) as Turn[];
    turn = turns.shift();
    // With no turn left, the agent waits until it is stopped.
    if (!turn) return;
    writeFileSync(script, JSON.stringify(turns));
  }
  if ('status' in turn) {
    const error = { code: turn.status, type: 'mock_error', message: `Refused with ${turn.status}` };
    response.writeHead(turn.status, { 'content-type': 'application/json', 'retry-after': '1' });
    return void response.end(JSON.stringify({ type: 'error', error }));
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of dialect(turn, randomUUID().slice(0, 8), body))
    response.write(`${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  response.end();
}).listen(PORT, '127.0.0.1', () =>
  spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1)),
);
