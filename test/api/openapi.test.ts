import { expect, test } from 'vitest';
import { openApi } from '../../src/api/openapi.ts';
import { routes } from '../../src/api/routes.ts';
import { packageVersion } from '../../src/host/folders.ts';

test('the OpenAPI file is that of the routes; "npm test -- test/api/openapi -u" writes it anew', async () => {
  const text = `${JSON.stringify(openApi(routes, packageVersion()), null, 1)}\n`;
  const document = JSON.parse(text);
  const targets = [...text.matchAll(/"\$ref": "#\/(.*)"/g)].map(([, path]) => path.split('/'));
  expect(targets.filter((keys) => !keys.reduce((part, key) => part?.[key], document))).toEqual([]);
  await expect(text).toMatchFileSnapshot('../../docs/openapi.json');
});
