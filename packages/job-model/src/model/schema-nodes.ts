// Unions are written as lists of types, never as anyOf, so that each fault yields one message.
export interface SchemaNode {
  $ref?: string;
  type?: string | string[];
  description?: string;
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | false;
  required?: string[];
  items?: SchemaNode;
  minItems?: number;
  enum?: unknown[];
  minimum?: number;
  exclusiveMinimum?: number;
  definitions?: Record<string, SchemaNode>;
  $schema?: string;
  title?: string;
}

export const SCALARS = ['string', 'number', 'boolean', 'null'];

const ref = (name: string): SchemaNode => ({ $ref: `#/definitions/${name}` });
const typed = (type: string | string[], description?: string): SchemaNode => ({ type, description });
const text = (description?: string): SchemaNode => typed('string', description);
const scalar = (description?: string): SchemaNode => typed(SCALARS, description);
const listOf = (items: SchemaNode, description?: string): SchemaNode => ({
  type: 'array',
  description,
  items,
});
const mapOf = (values: SchemaNode, description?: string): SchemaNode => ({
  type: 'object',
  description,
  additionalProperties: values,
});
const record = (properties: Record<string, SchemaNode>, required?: string[]): SchemaNode => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const or = (node: SchemaNode, ...types: string[]): SchemaNode => ({
  ...node,
  type: [node.type ?? [], types].flat(),
});
const names = (description: string): SchemaNode => or(listOf(text(), description), 'string');
const values = (description: string): SchemaNode => or(mapOf(scalar(), description), 'string', 'null');

/** The pieces that schemas are built from. */
export const schemaNodes = { listOf, mapOf, names, or, record, ref, scalar, text, typed, values };
