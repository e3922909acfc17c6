import { answerStopHook, decideStep } from '@terminator-kit/job-runner';

export function decide(request: Parameters<typeof decideStep>[1]): void {
  decideStep(process.env, request);
  console.log(`Recorded: ${request.decision}`);
}

export async function gate(): Promise<void> {
  const reply = await answerStopHook(process.env);
  if (reply) console.log(reply);
}
