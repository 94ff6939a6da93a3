import { z } from 'zod';
import { drivers } from '../../drivers/index.ts';
import { agentTypes } from '../agents/index.ts';
import { formatDuration } from '../core/duration.ts';
import { shippedProfiles } from './profiles.ts';
import { siteSchema } from './schema.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The newest draft that editors' YAML language server follows in full. */
const DRAFT = 'http://json-schema.org/draft-07/schema#';

/** What is typed for a zod schema, with its descriptions and defaults. Checks between keys have no place in it. */
export function typedShape(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...shape } = z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema: { _zod }, jsonSchema }) {
      allowYamlKeys(jsonSchema);
      // zod leaves out the default of a key that is converted, since it holds the converted value.
      if (_zod.def.type !== 'default' || 'default' in jsonSchema) return;
      const value = _zod.def.defaultValue;
      if (typeof value === 'object') return;
      jsonSchema.default = jsonSchema.type === 'string' && typeof value === 'number' ? formatDuration(value) : value;
    },
  });
  return shape;
}

/** To an editor the keys `3:` and `true:` are a number and a boolean, and it would underline them for not being text. */
function allowYamlKeys(table: JsonSchema): void {
  if (typeof table.propertyNames === 'object') table.propertyNames = { ...table.propertyNames, type: undefined };
  if (table.properties?.true) delete table.additionalProperties;
}

/** The JSON Schema of a site file. `definitions` has `driver.NAME` for each driver, and `agent.TYPE` for each `config`. */
export function siteJsonSchema(): JsonSchema {
  const site = typedShape(siteSchema('.'));
  const definitions: Record<string, JsonSchema> = {};
  const define = (name: string, schema: JsonSchema): JsonSchema => {
    definitions[name] = schema;
    return { $ref: `#/definitions/${name}` };
  };

  const profiles = shippedProfiles();
  keyOf(site, 'devices').additionalProperties = byDriver((name, device) => {
    const profile: JsonSchema = {
      description: "A shipped profile's name, or a profile's file. The device's own keys win over the profile's.",
      type: 'string',
      examples: profiles.filter(({ driver }) => driver === name).map((shipped) => shipped.name),
    };
    const { required = [], ...own } = withKeys(device, { profile });
    const whole: JsonSchema = { required };
    const points = own.properties?.points && keyOf(own, 'points');
    if (points && typeof points.additionalProperties === 'object') {
      // Beside a profile, a point may give only the keys that it changes, or `false` to drop it.
      const { required: needed = [], type, ...point } = points.additionalProperties;
      points.additionalProperties = { ...point, type: ['object', 'boolean'], not: { const: true } };
      whole.properties = { points: { additionalProperties: { type, required: needed } } };
    }
    return define(`driver.${name}`, { ...own, if: { not: { required: ['profile'] } }, ...consequence(whole) });
  });

  (keyOf(site, 'agents').additionalProperties as JsonSchema).allOf = Object.entries(agentTypes).map(([type, agent]) =>
    where('type', type, { properties: { config: define(`agent.${type}`, typedShape(agent.configSchema)) } }),
  );
  return { $schema: DRAFT, title: 'gridwarden site file', ...site, definitions };
}

/** The JSON Schema of a profile: a heading, and any of a device's keys. */
export function profileJsonSchema(): JsonSchema {
  const heading: Record<string, JsonSchema> = {
    description: { description: 'The make and model, in one line.', type: 'string' },
    source: { description: 'Where the addresses or topics were taken from.', type: 'string' },
    notes: { description: 'What whoever installs it should know.', type: 'string' },
  };
  const { required: _, ...profile } = byDriver((_name, { required: _, ...device }) => withKeys(device, heading));
  return { $schema: DRAFT, title: 'gridwarden device profile', ...profile };
}

const driverKey: JsonSchema = {
  description: 'How the device is spoken to. It decides which other keys there are.',
  type: 'string',
  enum: Object.keys(drivers),
};

function byDriver(shape: (name: string, device: JsonSchema) => JsonSchema): JsonSchema {
  return {
    type: 'object',
    properties: { driver: driverKey },
    required: ['driver'],
    allOf: Object.entries(drivers).map(([name, { schema }]) =>
      where('driver', name, shape(name, withKeys(typedShape(schema), { driver: driverKey }))),
    ),
  };
}

function where(key: string, value: string, schema: JsonSchema): JsonSchema {
  return { if: { properties: { [key]: { const: value } }, required: [key] }, ...consequence(schema) };
}

function consequence(schema: JsonSchema): JsonSchema {
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  return { then: schema };
}

function withKeys(table: JsonSchema, keys: Record<string, JsonSchema>): JsonSchema {
  return { ...table, properties: { ...keys, ...table.properties } };
}

function keyOf(table: JsonSchema, key: string): JsonSchema {
  return table.properties?.[key] as JsonSchema;
}
