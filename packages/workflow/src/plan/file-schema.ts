import {
  fileFields,
  jumpFields,
  parserFields,
  sequenceFields,
  stepFields,
  variableFields,
} from './fields.ts';

const ref = (name: string): object => ({ $ref: `#/definitions/${name}` });
const listOf = (name: string): object => ({ type: 'array', items: ref(name) });
const mapOf = (name: string): object => ({ type: 'object', additionalProperties: ref(name) });
const closed = (properties: object): object => ({ type: 'object', properties, additionalProperties: false });

/** The JSON Schema that editors use. It also flags the unknown keys that a run only warns of. */
export function sequenceFileSchema(): object {
  const { url: _url, skip_type_check: _skip, ...fields } = sequenceFields;
  const condition = { type: ['string', 'boolean'] };
  const parser = { anyOf: [{ type: 'string' }, closed(parserFields)] };
  const wrapper = { tool_name: { const: 'execute_sequence' }, arguments: ref('sequence') };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A terminator-kit sequence',
    if: { type: 'object', required: ['tool_name'] },
    then: { type: 'object', properties: wrapper, required: ['arguments'] },
    else: ref('sequence'),
    definitions: {
      sequence: {
        ...closed({
          ...fields,
          ...fileFields,
          steps: { ...listOf('step'), minItems: 1 },
          troubleshooting: { ...fields.troubleshooting, ...listOf('step') },
          variables: mapOf('variable'),
          selectors: { ...fields.selectors, type: ['object', 'string'] },
          output_parser: { ...fields.output_parser, ...parser },
          output: { ...fields.output, ...parser },
        }),
        required: ['steps'],
      },
      step: {
        ...closed({
          ...stepFields,
          steps: listOf('step'),
          if: { ...stepFields.if, ...condition },
          delay: { ...stepFields.delay, type: ['string', 'number'] },
          jumps: { ...stepFields.jumps, ...listOf('jump') },
        }),
        oneOf: [{ required: ['tool_name'] }, { required: ['steps'] }],
      },
      jump: { ...closed({ ...jumpFields, if: condition }), required: ['if', 'to_id'] },
      variable: closed({
        ...variableFields,
        item_schema: ref('variable'),
        value_schema: ref('variable'),
        properties: mapOf('variable'),
      }),
    },
  };
}
