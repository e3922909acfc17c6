import type { LaunchedProcess, LaunchPort } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { startDetached } from '@terminator-kit/process';
import type { DriverHost } from '@terminator-kit/driver-host';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import which from 'which';
import type { HostCalls } from './host-calls.ts';
import type { System } from './native/system.ts';

const URL_FORM = /^[a-z][a-z\d+.-]*:/i;

export function createLauncher(
  system: System,
  host: DriverHost<HostCalls>,
  env: NodeJS.ProcessEnv,
): LaunchPort {
  /** launchd starts the application, so it is known by its bundle and not by descent. */
  const openBundle = async (bundle: string, args: string[], progress: Progress): Promise<LaunchedProcess> => {
    progress.throwIfEnded();
    const programs = join(bundle, 'Contents', 'MacOS');
    const inside = realpathSync(bundle) + sep;
    return {
      ...(await startDetached(join(system.root, 'usr/bin/open'), ['-a', bundle, ...args], { env })),
      names: existsSync(programs) ? readdirSync(programs) : [],
      owns: (pid) => system.executableOf(pid)?.startsWith(inside) === true,
    };
  };

  return {
    environment: () => ({ ...env }),

    async launch(application, args, progress) {
      const path = resolve(application);
      const bundle = application.includes('/')
        ? existsSync(join(path, 'Contents')) && path
        : await host.read(0, 'findApplication', [application], progress);
      if (bundle) return openBundle(bundle, openArguments(args), progress);
      const program = await which(application, { path: env.PATH, nothrow: true });
      if (!program) {
        throw new AutomationError('LaunchFailed', `No application or program is called "${application}"`, {
          hint: 'Give its name as Finder shows it (TextEdit), its bundle identifier (com.apple.TextEdit), or its path.',
        });
      }
      progress.throwIfEnded();
      const started = await startDetached(program, args, { env });
      return { ...started, names: [basename(program)], owns: (pid) => system.c.getpgid(pid) === started.pid };
    },

    async open(target, progress) {
      const isUrl = URL_FORM.test(target) && !existsSync(target);
      const location = isUrl ? target : resolve(target);
      if (!isUrl && !existsSync(location))
        throw new AutomationError('NotFound', `${location} does not exist`);
      const url = isUrl ? (URL.parse(target)?.href ?? target) : pathToFileURL(location).href;
      const bundle = await host.read(0, 'findOpener', [url], progress);
      if (!bundle) throw new AutomationError('LaunchFailed', `No application is set to open ${location}`);
      return openBundle(bundle, [isUrl ? url : location], progress);
    },
  };
}

/**
 * A Mac application takes files and URLs as documents, even while it runs. Any other argument reaches only a new
 * instance. Paths are made absolute, since the application starts in another folder.
 */
function openArguments(args: readonly string[]): string[] {
  const documents = args.flatMap((arg) => (existsSync(arg) ? resolve(arg) : URL_FORM.test(arg) ? arg : []));
  return documents.length === args.length ? documents : ['-n', '--args', ...args];
}
