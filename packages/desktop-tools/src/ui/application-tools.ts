import { notResponding } from '@terminator-kit/accessibility';
import { objectSchema, type ToolCall, withTraits } from '@terminator-kit/core';
import {
  absentProcess,
  type ApplicationEntry,
  AppView,
  compactTree,
  type Desktop,
  jsonTree,
  LAUNCH_TIMEOUT_MS,
  listApplications,
  openApplication,
  ownersNamed,
  readApp,
  readTreeDetails,
  summarize,
  summarizeAll,
  targetOf,
  withInputLock,
  withoutTreeHint,
} from '@terminator-kit/desktop';
import { elementId, quoteIfNeeded } from '@terminator-kit/selector';
import { basename } from 'node:path';
import { readingTarget } from '../screen/subject.ts';
import { defineTool, launchesOf, openedPids } from './context.ts';
import {
  diffFields,
  rewriteShared,
  type SharedArguments,
  treeFields,
  verifyFields,
  windowFields,
} from './fields.ts';
import { finishReply, type Reply } from './replies.ts';
import { emptyTreeHint } from './tree-reply.ts';
import { arrangeWindow } from './window-care.ts';

const openApplicationTool = defineTool({
  name: 'open_application',
  description: 'Start an application, and return once its window is in front and usable.',
  effect: 'execute',
  input: objectSchema(
    {
      app_name: withTraits(
        { kind: 'path', formerNames: ['path'], variables: 'whole', logged: true },
        {
          type: 'string',
          minLength: 1,
          description: 'A program on PATH, a path, or the name of an installed application.',
        },
      ),
      arguments: withTraits(
        { kind: 'text', variables: 'parts' },
        {
          type: 'array',
          items: { type: 'string' },
          default: [],
          description: 'Passed to the program as they are, with no shell.',
        },
      ),
      timeout_ms: withTraits(
        { logged: true },
        {
          type: 'integer',
          minimum: 1,
          default: LAUNCH_TIMEOUT_MS,
          description: 'How long to wait for the window.',
        },
      ),
      ...verifyFields,
      ...diffFields,
      ...windowFields,
    },
    ['app_name'],
  ),
  listedArguments: ['app_name', 'arguments', 'include_tree_after_action'],
  rewrite: ({ path, ...args }) => rewriteShared(path === undefined ? args : { app_name: path, ...args }),
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    // A new window takes the focus, which must not happen in the middle of another call's input.
    const window = await withInputLock(desktop, call.progress, async () => {
      const opened = await openApplication(
        desktop,
        args.app_name,
        args.arguments,
        args.timeout_ms,
        call.progress,
        (launched) => launchesOf(call.run).set(launched, basename(args.app_name)),
      );
      await arrangeWindow(desktop, opened.window, args, call.run, call.progress);
      return opened;
    });
    const { pid, processName } = window.app.owner;
    openedPids(call.run).unshift(pid);
    const data = {
      app_name: args.app_name,
      process: processName,
      effect: 'confirmed',
      application: await summarize(desktop, window, call.progress),
      ...emptyTreeHint(desktop, window),
    };
    const { reveal } = readingTarget(desktop, targetOf(window, 0), args, call);
    return finishReply(desktop, window, data, args, { ...call, reveal });
  },
});

const listApplicationsTool = defineTool({
  name: 'get_applications_and_windows_list',
  aliases: ['get_applications'],
  description: 'List the open applications and their windows.',
  effect: 'read',
  input: objectSchema({ ...treeFields, ...windowFields }),
  listedArguments: [],
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    const entries = await listApplications(desktop, call.progress);
    const applications = await Promise.all(
      entries.map((entry) => describeApplication(desktop, entry, args, call)),
    );
    return finishReply(desktop, undefined, { applications }, args, call);
  },
});

async function describeApplication(
  desktop: Desktop,
  { owner, windows, state, focused }: ApplicationEntry,
  args: SharedArguments,
  { progress }: ToolCall,
): Promise<Reply> {
  const front = windows[0]?.node;
  const described: Reply = {
    name: front?.name || owner.applicationName,
    process_name: owner.processName,
    id: front ? elementId(front) : null,
    role: 'Window',
    pid: owner.pid,
    is_focused: focused,
    suggested_selector: `process:${quoteIfNeeded(owner.processName)}`,
    windows: windows.filter(({ native }) => !native?.popup).map(({ node }) => node.name),
    ...(state !== 'ready' && { state }),
    ...(state === 'not_accessible' && { hint: withoutTreeHint(desktop, owner) }),
  };
  if (!args.include_tree_after_action || !front) return described;
  const app = await readApp(desktop, owner, 0, progress);
  const root = app.roots[0] && app.element(app.roots[0]);
  if (!root) return described;
  const json = args.tree_output_format === 'verbose_json';
  const options = { maxDepth: args.tree_max_depth, detailed: args.include_detailed_attributes };
  await readTreeDetails(desktop, root, json ? 'json' : 'compact', options, progress);
  // Several trees cannot share one set of indexes, so these have none.
  return {
    ...described,
    ui_tree: json
      ? jsonTree(root, options)
      : compactTree(root.node, options).text.replace(/^( *)#\d+/gm, '$1-'),
  };
}

const listWindowsTool = defineTool({
  name: 'get_windows_for_application',
  unlisted: true,
  description: "List one application's windows.",
  effect: 'read',
  input: objectSchema({ app_name: withTraits({ logged: true }, { type: 'string', minLength: 1 }) }, [
    'app_name',
  ]),
  async run({ app_name }, call) {
    const desktop = await call.desktop(call.progress);
    const entries = await listApplications(desktop, call.progress);
    const owners = ownersNamed(
      app_name,
      entries.map(({ owner }) => owner),
    );
    const named = entries.filter(({ owner }) => owners.includes(owner));
    const frozen = named.find(({ state }) => state === 'not_responding');
    if (frozen) throw notResponding(frozen.owner);
    const elements = named.flatMap(({ owner, windows }) => {
      const app = new AppView(owner, windows);
      return app.roots.map((root) => app.element(root));
    });
    if (elements.length === 0) throw absentProcess(desktop, app_name);
    const summaries = await summarizeAll(desktop, elements, call.progress);
    const windows = summaries.map(({ name, id, role, bounds, suggested_selector }) => ({
      title: name,
      id,
      role,
      bounds,
      suggested_selector,
    }));
    return { data: { windows, count: windows.length } };
  },
});

export const applicationTools = [openApplicationTool, listApplicationsTool, listWindowsTool];
