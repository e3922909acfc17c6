import {
  AutomationError,
  dataDirectory,
  objectSchema,
  parseYaml,
  type Scope,
  type Tool,
  type ToolArguments,
  toolFamily,
  type ToolRegistry,
  withTraits,
} from '@terminator-kit/core';
import { annotationsOf } from '@terminator-kit/desktop';
import type { DesktopAccess } from '@terminator-kit/desktop-tools';
import { join, resolve } from 'node:path';
import type { Recorder } from './recorder.ts';

interface Slot {
  starting?: Promise<Recorder>;
  warnings: string[];
}

/** A desktop has one recording at a time, which is saved if the desktop closes first. */
function emptySlot(lifetime: Scope): Slot {
  const slot: Slot = { warnings: [] };
  lifetime.defer(
    async () => void (await slot.starting?.then((recorder) => recorder.stop()).catch(() => undefined)),
  );
  return slot;
}

const recordWorkflow = toolFamily<DesktopAccess & { registry: ToolRegistry }>()({
  name: 'record_workflow',
  description: 'Record what a person does in `process` (else the first application clicked) as a sequence.',
  effect: 'input',
  usesDesktop: true,
  input: objectSchema(
    {
      action: { type: 'string', enum: ['start', 'stop'] },
      workflow_name: { type: 'string', minLength: 1 },
      file_path: withTraits({ kind: 'path' }, { type: 'string', minLength: 1 }),
      process: withTraits({ logged: true }, { type: 'string' }),
      overwrite: { type: 'boolean', default: false, description: 'Replace the file.' },
      expect: withTraits(
        { kind: 'selector' },
        { type: 'string', minLength: 1, description: 'What must show at the end.' },
      ),
      hotkey: { type: 'string', default: 'F8', description: 'Adds a check of what the pointer is over.' },
      record_scroll_events: { type: 'boolean', default: false },
      low_energy_mode: {
        type: 'boolean',
        default: false,
        description: 'Read an idle application less often.',
      },
      enable_highlighting: {
        type: 'boolean',
        default: false,
        description: 'Outline the element of each step.',
      },
      highlight_color: { type: 'integer', default: 0x0000ff, description: 'As 0xBBGGRR.' },
      highlight_duration_ms: { type: 'integer', minimum: 0, default: 500 },
      highlight_show_labels: { type: 'boolean', default: true },
    },
    ['action'],
  ),
  listedArguments: ['action', 'workflow_name', 'file_path', 'process'],
  rewrite: ({ highlight_mode: mode, ...args }) => ({ ...highlighting(mode), ...args }),
  async run(args, { desktop: open, progress, directory = '.', registry }) {
    const desktop = await open(progress);
    const slot = desktop.lifetime.use(emptySlot);
    const { action, workflow_name: name, overwrite } = args;
    const path = args.file_path && resolve(directory, args.file_path);
    const expect = args.expect === undefined ? [] : [args.expect];
    if (action === 'stop') {
      const summary = await (await slot.starting)?.stop({ path, overwrite, expect });
      slot.starting = undefined;
      if (!summary?.path)
        return { data: { action, status: 'success', file_path: null, message: 'Nothing was recorded.' } };
      const { steps, variables, failure, yaml } = summary;
      const warnings = [
        ...slot.warnings,
        ...summary.warnings,
        ...(failure ? [`It ended early: ${failure}`] : []),
      ];
      const { steps: items, ...rest } = parseYaml(yaml, summary.path).value as ToolArguments;
      const mcp_workflow = { tool_name: 'execute_sequence', arguments: { ...rest, items } };
      return {
        data: {
          action,
          status: 'success',
          file_path: summary.path,
          steps,
          variables,
          warnings,
          mcp_workflow,
        },
      };
    }
    if (!name) throw new AutomationError('InvalidArgument', 'workflow_name is needed to start a recording');
    if (slot.starting)
      throw new AutomationError('Conflict', 'A recording is already running', { hint: 'Stop it first.' });
    const warnings = (slot.warnings = [] as string[]);
    const file = path ?? defaultPath(name);
    slot.starting = import('./recorder.ts').then(({ Recorder }) =>
      Recorder.start(
        desktop,
        {
          path: file,
          overwrite,
          name,
          registry,
          expect,
          applications: args.process
            ?.split(',')
            .map((one) => one.trim())
            .filter(Boolean),
          hotkey: args.hotkey,
          scrolling: args.record_scroll_events,
          lowEnergy: args.low_energy_mode,
          warn: (text) => warnings.push(text),
          onStep({ bounds, line }) {
            const style = { color: args.highlight_color, durationMs: args.highlight_duration_ms };
            if (bounds && args.enable_highlighting)
              annotationsOf(desktop).highlight(bounds, {
                ...style,
                text: args.highlight_show_labels ? line : undefined,
              });
          },
        },
        progress,
      ),
    );
    const { status: message } = await slot.starting.catch((error: unknown) => {
      slot.starting = undefined;
      throw error;
    });
    return {
      data: {
        action,
        status: 'started',
        workflow_name: name,
        file_path: file,
        message,
        ...(warnings.length > 0 && { warnings }),
      },
    };
  },
});

/** The settings of the outline were once one object. */
function highlighting(mode: unknown): object {
  if (typeof mode !== 'object' || mode === null) return {};
  const { enabled = true, color, duration_ms, show_labels } = mode as Record<string, unknown>;
  const named = {
    enable_highlighting: enabled,
    highlight_color: color,
    highlight_duration_ms: duration_ms,
    highlight_show_labels: show_labels,
  };
  return Object.fromEntries(
    Object.entries(named).filter(([, value]) => value !== undefined && value !== null),
  );
}

function defaultPath(name: string): string {
  const words = name.slice(0, 60).match(/[\p{L}\p{N}]+/gu) ?? [];
  const file = [...words, new Date().toISOString().replace(/\D/g, '')].join('-');
  return join(dataDirectory(), 'terminator', 'recordings', `${file}.yml`);
}

export function recordWorkflowTool(registry: ToolRegistry, access: DesktopAccess): Tool {
  return recordWorkflow({ ...access, registry });
}
