import { z } from 'zod';
import type { Route } from './route.ts';

type Json = Record<string, unknown>;

const TO_PEOPLE = ', and on a port that has `http.dashboard` without `http.api`';

const failure = z.object({ error: z.string() }).meta({ id: 'Error' });

/** The OpenAPI 3.1 description of these routes. */
export function openApi(routes: readonly Route[], version: string): Json {
  const schemas: Json = {};
  function jsonSchema(schema: z.ZodType): Json {
    const text = JSON.stringify(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));
    const { $schema: _, $defs, ...rest } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/')) as Json;
    Object.assign(schemas, $defs);
    return rest;
  }
  const content = (types: Record<string, z.ZodType | undefined>): Json =>
    Object.fromEntries(
      Object.entries(types).flatMap(([type, schema]) => (schema ? [[type, { schema: jsonSchema(schema) }]] : [])),
    );

  const paths: Record<string, Json> = {};
  for (const { method, path, summary, socketOnly, query, body, documentedBody, response, streams } of routes) {
    const { properties = {}, required = [] } = (query ? jsonSchema(query) : {}) as z.core.JSONSchema.ObjectSchema;
    const parameters = [
      ...[...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
        name,
        in: 'path',
        required: true,
        schema: { type: 'string' },
      })),
      ...Object.entries(properties).map(([name, schema]) => ({
        name,
        in: 'query',
        required: required.includes(name),
        schema,
      })),
    ];
    const key = path.replace(/:(\w+)/g, '{$1}');
    paths[key] ??= {};
    paths[key][method] = {
      operationId: `${method}${path}`.replace(/\W+/g, '_'),
      summary,
      description: socketOnly && `Served only on the control socket${socketOnly === true ? '' : TO_PEOPLE}.`,
      parameters: parameters.length > 0 ? parameters : undefined,
      requestBody: body && { content: content({ 'application/json': documentedBody ?? body }) },
      responses: {
        200: {
          description: streams ? 'The schema of a stream is that of one of its items.' : 'Done.',
          content: content({
            'application/json': response,
            'application/x-ndjson': streams,
            'text/event-stream': streams,
          }),
        },
        '4XX': { $ref: '#/components/responses/Refused' },
      },
    };
  }
  const Refused = { description: 'Refused, with the cause.', content: content({ 'application/json': failure }) };
  return {
    openapi: '3.1.0',
    info: { title: 'gridwarden', version },
    servers: [{ url: '/api/v1' }],
    security: [{ token: [] }],
    paths,
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } }, responses: { Refused }, schemas },
  };
}
