import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/release/*.trial.ts'], testTimeout: 3_600_000, hookTimeout: 120_000 },
});
