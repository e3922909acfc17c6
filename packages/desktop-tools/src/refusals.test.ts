import { refusedTools } from './refusals.ts';
import { toolCaller } from './testing/call-tool.ts';

test.each(['gemini_computer_use', 'wait_for_output_parser'])('%s is refused by name', async (name) => {
  await expect(toolCaller(refusedTools)(name, { goal: 'x' })).rejects.toMatchObject({
    code: 'UnsupportedOperation',
    message: expect.stringMatching(`^${name}: not supported: [^\n]+$`),
  });
});
