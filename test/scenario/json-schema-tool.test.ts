import { expect, it } from 'vitest'
import { z } from 'zod'
import { converse, defineTool } from '../../src/index.ts'
import { compileJsonSchema } from '../../src/json-schema.ts'
import { isCompletion, proxy } from '../support/servers.ts'
import { scriptedModel } from './scripted-model.ts'

const problemsOf = (schema, value) =>
  compileJsonSchema({ properties: { a: schema } }, 'a test')({ a: value })

it('sends a JSON Schema as it was written, and holds the arguments to it', async () => {
  const parameters = {
    required: ['path'],
    $schema: 'http://json-schema.org/draft-07/schema#',
    properties: { path: { 'x-order': 1, type: 'string' }, lines: { type: 'integer', default: 9 } },
    type: 'object',
  }
  const read = defineTool({ name: 'read', description: 'Reads.', parameters })
  const model = await scriptedModel([read.call({ path: 'a', more: 1 }), read.call({ lines: '3' })])
  const sent = []
  const { baseUrl } = await proxy(model, (request) => {
    if (isCompletion(request)) sent.push(request.body.tools?.[0].function.parameters)
    return false
  })
  const tools = [read.returns((args) => args)]
  const trace = await converse({ target: { baseUrl }, user: 'Read a.', tools })
  expect(JSON.stringify(sent.at(-1))).toBe(JSON.stringify(parameters))
  expect(trace.calls[0].result).toEqual({ path: 'a', more: 1 })
  expect(trace.defect.cause).toBe('schema-violation')
  expect(trace.defect.message).toContain(
    'path is missing; lines is "3", and must be of type integer',
  )
})

it.each([
  [{ enum: ['x', 'y'] }, 'z', 'a is "z", and must be one of ["x","y"]'],
  [{ additionalProperties: false }, { b: 1 }, 'a.b is not allowed'],
  [
    { anyOf: [{ type: 'null' }, { type: 'array' }] },
    1,
    'a is 1, and fits none of its allowed forms',
  ],
  [{ prefixItems: [{ type: 'string' }] }, [1], 'a.0 is 1, and must be of type string'],
  [{ items: [{ type: 'string' }] }, [1], 'a.0 is 1, and must be of type string'],
  [{ minimum: 0, exclusiveMinimum: true }, 0, 'a is 0, and must be > 0'],
  [{ format: 'date' }, 'soon', 'a is "soon", and must match format "date"'],
])('says how %j refuses %j', (schema, value, problem) => {
  expect(problemsOf(schema, value)).toEqual([problem])
})

it.each([
  [{ format: 'colour', 'x-widget': true, id: 'a' }, 'red'],
  [{ pattern: '^[\\w\\_]+$' }, 'a_b'],
  [{ pattern: '(?P<name>a)' }, 'a'],
  [{ nullable: true, required: true }, null],
  [{ multipleOf: 0.01 }, 19.99],
])('lets %j take %j', (schema, value) => {
  expect(problemsOf(schema, value)).toEqual([])
})

it.each([
  [{ properties: { a: { $ref: '#/$defs/gone' } } }, /JSON Schema of the tool t is not valid.*gone/],
  [{ city: z.string() }, 'must be a zod 4 object'],
  [{ type: 'string' }, 'a JSON Schema of type "object"'],
])('refuses broken parameters (%#)', (parameters, message) => {
  expect(() => defineTool({ name: 't', description: '', parameters })).toThrow(message)
})
