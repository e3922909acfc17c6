import { Desktop } from '@terminator-kit/classic/client';
import {
  createEmitter,
  type Emitter,
  stepEmitter,
  type StepEmitter,
  type WorkflowEvent,
} from '@terminator-kit/scripting/emitters';
import { openSync, writeFileSync } from 'node:fs';
import { surroundings } from './surroundings.ts';
import { plainData } from './values.ts';

let pipe: { path: string; descriptor: number } | undefined;

function send(event: WorkflowEvent): void {
  const plain = plainData(event) as WorkflowEvent;
  if (surroundings.onEvent) return surroundings.onEvent(plain);
  const line = `${JSON.stringify(plain)}\n`;
  const path = process.env.MCP_EVENT_PIPE;
  try {
    if (path && pipe?.path !== path) pipe = { path, descriptor: openSync(path, 'a') };
    if (path && pipe) return writeFileSync(pipe.descriptor, line);
  } catch {
    // A listener that has left must not fail the work.
  }
  process.stderr.write(line);
}

/** Tells whoever runs the workflow how it is going. */
export const emit: Emitter = createEmitter(send, (image) =>
  new Desktop().screenshotToBase64Png({ ...image, imageData: Uint8Array.from(image.imageData) }),
);

export function createStepEmitter(id: string, name: string, index?: number, total?: number): StepEmitter {
  return stepEmitter(emit, id, name, index, total);
}
