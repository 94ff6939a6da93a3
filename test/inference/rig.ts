import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { LOG_LEVELS } from '../../src/core/log.ts';
import { openModel } from '../../src/inference/client.ts';

/** The model runs at low priority, so on a busy machine it may take many times its usual time. */
export const PATIENCE_MS = 120_000;

export const YES = { messages: [{ role: 'user', content: 'Say yes.' }], grammar: 'root ::= "yes"', maxTokens: 4 };

export function until(check) {
  return vi.waitUntil(check, { timeout: PATIENCE_MS, interval: 20 });
}

/** A model, with what it logged. */
export function watchModel(file, settings = {}) {
  const entries = [];
  const log = Object.fromEntries(
    LOG_LEVELS.map((level) => [level, (message, fields) => entries.push({ level, message, fields })]),
  );
  const at = (level) => entries.filter((entry) => entry.level === level).map(({ message }) => message);
  const pids = () => at('info').flatMap((line) => /loaded in \w+ \(pid (\d+)\)$/.exec(line)?.[1] ?? []);
  return {
    model: openModel({ file, timeoutMs: PATIENCE_MS, ...settings }, log),
    at,
    /** The pid of the nth process that loaded, once there is one. */
    loaded: async (nth = 1) => Number(await until(() => pids()[nth - 1])),
    lastUsage: () => entries.findLast(({ fields }) => fields?.promptTokens).fields,
  };
}

/** The same, closed when the test ends. */
export function startModel(file, settings = {}) {
  const watched = watchModel(file, settings);
  onTestFinished(() => watched.model.close());
  return watched;
}

export function scratchFile() {
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-model-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'test.gguf');
}

/** An orphan stays a zombie where nothing reaps it, as in many containers. */
export function isAlive(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}
