// The library. Nothing else is public.
export { z } from 'zod';
export type { RunEvent } from './core/events.ts';
export { connect, type Site } from './library/connect.ts';
export {
  type Agent,
  type AgentContext,
  defineAgent,
  defineModelAgent,
  defineTool,
  type Tool,
} from './library/definitions.ts';
export { mockContext } from './library/mock.ts';
export { startDaemon, startRuntime } from './library/start.ts';
