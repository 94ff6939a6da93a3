export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** A message stands alone on a terminal; `fields` appear only in JSON. Control characters in it are made harmless. */
export type Log = Record<LogLevel, (message: string, fields?: object) => void>;
