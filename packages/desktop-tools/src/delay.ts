import { objectSchema, toolFamily } from '@terminator-kit/core';
import { windowFields } from './ui/fields.ts';

export const delay = toolFamily<object>()({
  name: 'delay',
  description: 'Pause. Rarely needed: actions wait for their element and for their effect.',
  effect: 'read',
  input: objectSchema({ delay_ms: { type: 'integer', minimum: 0 } }, ['delay_ms']),
  unusedArguments: Object.keys(windowFields),
  async run({ delay_ms }, { progress }) {
    const started = performance.now();
    await progress.sleep(delay_ms);
    return {
      data: { requested_delay_ms: delay_ms, actual_delay_ms: Math.round(performance.now() - started) },
    };
  },
});
