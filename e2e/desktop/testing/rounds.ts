/** The numbers of the times running that a task must pass. */
export const rounds = Array.from({ length: Number(process.env.TASK_ROUNDS ?? 5) }, (_, at) => at + 1);
