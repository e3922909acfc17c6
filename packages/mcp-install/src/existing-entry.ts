import { AutomationError, isRecord } from '@terminator-kit/core';
import { ENTRY_NAME, type Launch } from './launch.ts';

/** A word that names this server or Terminator's, as a package or as a path. */
const SERVER = /(^|[/\\])terminator-(mcp-agent|kit)(@[^/\\]*|\.(c?js|exe|cmd))?$/i;
const NODE = /(^|[/\\])node(js|\.exe)?$/i;
const FETCHER = /(^|[/\\])(npx|bunx|pnpx|npm|pnpm|yarn|bun)(\.cmd|\.exe)?$/i;
const FETCHER_WORD = /^(-|(exec|dlx|x)$)/;
const PACKAGE_FLAG = /^(-p|--package)$/;

export function untouched(problem: string): AutomationError {
  return new AutomationError('InvalidFile', problem, { hint: 'The file was left as it is.' });
}

/**
 * The new command line of each entry that starts this server or Terminator's, whatever its name. A client's
 * permission rules go by that name, so a second entry beside it would be free of them.
 */
export function relaunches(
  path: string,
  servers: Record<string, unknown>,
  launch: Launch,
): [string, Launch][] {
  return Object.entries(servers).flatMap(([name, entry]): [string, Launch][] => {
    if (!isRecord(entry)) {
      if (name === ENTRY_NAME) throw untouched(`${path}: the entry ${name} must be an object`);
      return [];
    }
    const words = wordsOf(entry);
    const [command, ...args] = relaunch(words, launch) ?? [];
    if (command !== undefined) return [[name, { command, args }]];
    if (name !== ENTRY_NAME) return [];
    if (entry.url ?? entry.serverUrl ?? entry.httpUrl)
      throw untouched(
        `${path} already connects ${name} by URL. Remove that entry to start a local server instead`,
      );
    if (words.length === 0) return [];
    throw untouched(
      `${path} starts ${name} through ${words[0]}, which may set limits or variables. Remove that entry, or have it run: ${[launch.command, ...launch.args].join(' ')}`,
    );
  });
}

function wordsOf({ command = [], args = [] }: Record<string, unknown>): string[] {
  // A whole command line may have been given to "claude mcp add" in one pair of quotes.
  const program = typeof command === 'string' && /^(npx|cmd) /.test(command) ? command.split(/ +/) : command;
  return [program, args].flat().map(String);
}

/** Keeps the variables before the server and the flags after it. Undefined if something else starts it. */
function relaunch(given: string[], launch: Launch): string[] | undefined {
  const words = /^cmd(\.exe)? \/c$/i.test(given.slice(0, 2).join(' ')) ? given.slice(2) : given;
  const start = /(^|\/)env$/.test(words[0] ?? '')
    ? words.findIndex((word, index) => index > 0 && !/^\w+=/.test(word))
    : 0;
  const isPackage = (index: number): boolean => PACKAGE_FLAG.test(words[index - 1] ?? '');
  const server = words.findIndex((word, index) => index >= start && SERVER.test(word) && !isPackage(index));
  if (start === -1 || server === -1) return undefined;
  const [starter, ...options] = words.slice(start, server);
  const byNode = NODE.test(starter ?? '') && options.every((word) => word.startsWith('-'));
  const byFetcher =
    FETCHER.test(starter ?? '') &&
    options.every((word, index) => FETCHER_WORD.test(word) || isPackage(start + 1 + index));
  if (starter !== undefined && !byNode && !byFetcher) return undefined;
  const flags = words.slice(server + 1);
  return [
    ...words.slice(0, start),
    launch.command,
    ...(byNode ? options : []),
    ...launch.args.filter((word) => !flags.includes(word)),
    ...flags,
  ];
}

export function describeUpdate(path: string, names: string[], changed: boolean): string {
  return changed
    ? `Updated ${names.join(' and ')} in ${path}, and kept the other settings.`
    : `${path} already has ${names.join(' and ')}.`;
}
