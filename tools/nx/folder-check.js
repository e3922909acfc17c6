/**
 * @typedef {import('@nx/devkit').ExecutorContext} Context
 * @typedef {(folder: string) => Promise<string> | string} Check Gives the faults in a project's folder, as text.
 */

/**
 * Makes a check into an Nx executor, for one project and for a batch. A batch shares one TypeScript program:
 * a process for each project would read the packages below it again, and takes five times as long.
 * @param {(root: string) => Check} start
 */
export function executorsFor(start) {
  /** @type {(context: Context, project?: string) => string} */
  const folderOf = ({ projectsConfigurations }, project = '') =>
    projectsConfigurations.projects[project]?.root ?? '';
  return {
    /** @type {import('@nx/devkit').PromiseExecutor} */
    async single(_options, context) {
      const faults = await start(context.root)(folderOf(context, context.projectName));
      process.stdout.write(faults);
      return { success: faults === '' };
    },
    /** @type {import('@nx/devkit').TaskGraphExecutor} */
    async *batch({ tasks }, _options, _overrides, context) {
      const check = start(context.root);
      for (const { id, target } of Object.values(tasks)) {
        const faults = await check(folderOf(context, target.project));
        yield { task: id, result: { success: faults === '', terminalOutput: faults } };
      }
    },
  };
}
