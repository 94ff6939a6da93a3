import type { Database } from 'better-sqlite3';

/** Small JSON values that must outlive the process. Saving `undefined` removes one. */
export function settingsTable(db: Database) {
  const read = db.prepare<[string], string>('SELECT value FROM settings WHERE key = ?').pluck();
  const save = db.prepare('REPLACE INTO settings VALUES (?, ?)');
  const remove = db.prepare('DELETE FROM settings WHERE key = ?');
  return {
    readSetting(key: string): unknown {
      const value = read.get(key);
      return value === undefined ? undefined : JSON.parse(value);
    },

    saveSetting(key: string, value: unknown): void {
      if (value === undefined) remove.run(key);
      else save.run(key, JSON.stringify(value));
    },
  };
}
