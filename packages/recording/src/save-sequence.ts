import {
  AutomationError,
  objectSchema,
  replaceFile,
  type Tool,
  toolFamily,
  type ToolRegistry,
  withTraits,
} from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Action, type Recording, recordingOf } from './recording.ts';
import { toSequence } from './to-sequence.ts';
import { Variables } from './variables.ts';

const saveSequence = toolFamily<{ registry: ToolRegistry }>()({
  name: 'save_sequence',
  description:
    "Turn this connection's successful actions into a YAML sequence that replays with no model. " +
    'Without a path it only shows the YAML and numbers the actions.',
  effect: 'input',
  keepsPlaceholders: true,
  input: objectSchema({
    path: withTraits(
      { kind: 'path' },
      { type: 'string', minLength: 1, description: 'A .yml or .ts file to write.' },
    ),
    name: { type: 'string', description: 'A title for the sequence.' },
    variables: {
      type: 'object',
      description: 'Values to turn into inputs: {name: the value as it was typed or chosen}.',
    },
    from: { type: 'integer', minimum: 1, description: 'The number of the first action to save.' },
    to: { type: 'integer', minimum: 1, description: 'The number of the last.' },
    omit: { type: 'array', items: { type: 'integer' }, default: [], description: 'Numbers to leave out.' },
    overwrite: { type: 'boolean', default: false },
  }),
  listedArguments: ['path', 'variables', 'from', 'to', 'omit', 'overwrite'],
  async run(args, { connection, directory = '.', registry, progress }) {
    const recording = recordingOf(connection);
    const picked = pick(recording, args);
    await recording.catchUp?.(progress);
    const { yaml, textFor, stepIds, variables, warnings } = toSequence([...picked.values()], {
      name: args.name,
      variables: new Variables(args.variables ?? {}, recording.passwords),
      registry,
    });
    const path = args.path && resolve(directory, args.path);
    if (path && existsSync(path) && !args.overwrite)
      throw new AutomationError('Conflict', `${path} exists`, {
        hint: 'Choose another path, or set overwrite.',
      });
    if (path) replaceFile(path, textFor(path));
    const actions = [...picked.keys()].map((number, at) => `${number} ${stepIds[at]}`);
    return { data: { saved: path !== undefined, path, actions, variables, warnings, yaml } };
  },
});

export function saveSequenceTool(registry: ToolRegistry): Tool {
  return saveSequence({ registry });
}

/** The actions that a call asks for, by number. */
function pick(
  { first, actions }: Recording,
  range: { from?: number; to?: number; omit: number[] },
): Map<number, Action> {
  const last = first + actions.length - 1;
  if (last === 0)
    throw new AutomationError('NotFound', 'This connection has done nothing yet that could be saved');
  const { from = 1, to = last, omit } = range;
  const outside = [from, to, ...omit].find((number) => number < first || number > last);
  if (outside !== undefined) {
    throw new AutomationError(
      'InvalidArgument',
      `Action ${outside} is not in the recording, which holds ${first} to ${last}`,
      {
        hint: 'Give "from" and "to" within those.',
      },
    );
  }
  const numbered = actions.map((action, at) => [first + at, action] as const);
  const picked = new Map(
    numbered.filter(([number]) => number >= from && number <= to && !omit.includes(number)),
  );
  if (picked.size > 0) return picked;
  throw new AutomationError('InvalidArgument', 'That range holds no action');
}
