import { shellScriptIn } from '@terminator-kit/process';
import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findProgram } from '../host/programs.ts';

const JARS = ['/usr/share/java/java-atk-wrapper.jar', '/usr/lib64/java-atk-wrapper/java-atk-wrapper.jar'];
/** The `java` on the PATH, by name or through Debian's java-wrappers. */
const RUNS_JAVA = /^[^#\n]*?(?:^|[\s;&|(])(?:java|run_java|run_jar)\s/m;

export const JAVA_HINT =
  'Java needs its ATK wrapper (on Debian: sudo apt-get install libatk-wrapper-java-jni), and to be started with open_application.';

/**
 * The variables that switch Java's accessibility on, for `java` or a script that runs it. A runtime that lacks
 * the wrapper's library would refuse to start with them, so any other program gets none.
 */
export function javaBridgeFor(program: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const java = runtimeOf(realpathSync(program), env);
  const jar = JARS.find((path) => existsSync(path));
  if (!java || !jar || !existsSync(join(realpathSync(java), '../../lib/libatk-wrapper.so'))) return {};
  const bridge = `-Xbootclasspath/a:${jar} -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper`;
  return { JAVA_TOOL_OPTIONS: `${bridge} ${env.JAVA_TOOL_OPTIONS ?? ''}`.trim() };
}

function runtimeOf(program: string, env: NodeJS.ProcessEnv): string | undefined {
  if (basename(program) === 'java') return program;
  return RUNS_JAVA.test(shellScriptIn(program)) ? findProgram('java', env) : undefined;
}
