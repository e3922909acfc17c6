import { listTools } from '@terminator-kit/mcp-server';
import { createRuntime } from '@terminator-kit/sdk';
import { readFileSync } from 'node:fs';
import { renderToolReference } from './tool-reference.ts';

const { registry } = createRuntime({});
const listed = listTools({ registry });

test('docs/reference/tools.md is current; "npm run docs:tools" writes it', () => {
  expect(readFileSync(new URL('../../docs/reference/tools.md', import.meta.url), 'utf8')).toBe(
    renderToolReference(registry.tools),
  );
});

test('the tool list is under 28,000 characters', () => {
  expect(JSON.stringify({ tools: listed }).length).toBeLessThan(28_000);
});

function faultsIn(schema, path) {
  const faults = ['$ref', 'anyOf', 'oneOf', 'allOf']
    .filter((key) => key in schema)
    .map((key) => `${path} has ${key}`);
  if (typeof schema.type !== 'string') faults.push(`${path} has no single type`);
  if (schema.type === 'array' && !schema.items) faults.push(`${path} has no items`);
  const inner = Object.entries({ ...schema.properties, ...(schema.items && { '[]': schema.items }) });
  return [...faults, ...inner.flatMap(([name, field]) => faultsIn(field, `${path}.${name}`))];
}

test('listed schemas hold nothing that a client may reject', () => {
  expect(listed.flatMap(({ name, inputSchema }) => faultsIn(inputSchema, name))).toEqual([]);
});

test('every argument that a tool means to list exists', () => {
  const unknown = registry.tools.flatMap(({ name, input, listedArguments = [] }) =>
    listedArguments
      .filter((argument) => !(argument in input.properties))
      .map((argument) => `${name}.${argument}`),
  );
  expect(unknown).toEqual([]);
});

test('the page on sequence files names every argument of execute_sequence', () => {
  const page = readFileSync(new URL('../../docs/reference/sequence-files.md', import.meta.url), 'utf8');
  const argumentsOf = (tool) =>
    Object.keys(registry.tools.find(({ name }) => name === tool).input.properties);
  // The page links to the window arguments, which other tools share.
  const own = argumentsOf('execute_sequence').filter((name) => !argumentsOf('click_element').includes(name));
  expect(own.filter((name) => !page.includes(`\`${name}\``) && !page.includes(`\`${name}.`))).toEqual([]);
});
