import { test } from 'node:test';
import { mockContext } from 'gridwarden';
import { frostGuard } from './frost-guard.js';

test('it heats a cold lobby, and does nothing without a reading', async () => {
  const mock = mockContext(frostGuard);
  mock.set({ 'lobby.temperature': 8 });
  await mock.run();
  mock.expectCommands({ 'lobby.setpoint': 22 });

  mock.set({ 'lobby.temperature': null });
  await mock.run();
  mock.expectCommands();
});
