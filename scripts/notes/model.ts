import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HOUR } from '../../src/core/duration.ts';
import type { Log } from '../../src/core/log.ts';
import type { Model } from '../../src/core/model.ts';
import { cacheFolder } from '../../src/host/folders.ts';
import { openModel } from '../../src/inference/client.ts';
import { cached } from '../savings/cache.ts';

type ScoredModel = Model & { close(): Promise<void> };

/** What the word rules do alone: where they leave one meaning it takes that, and it knows no places. */
const NO_MODEL: ScoredModel = {
  async answer({ grammar }) {
    const [label, other] = ['wants warmer', 'wants cooler', 'occupied', 'empty'].filter((each) =>
      grammar.split('; place')[0]?.includes(each),
    );
    return { answered: true, text: (other === undefined && label) || 'unknown', latencyMs: 0, confidence: 0 };
  },
  close: async () => undefined,
};

/** `file` is a GGUF model, or "none". Answers are kept on disk, and a failure ends the run rather than count as one. */
export function scoredModel(file: string, log: Log): ScoredModel {
  if (file === 'none') return NO_MODEL;
  const identity = [basename(file), statSync(file).size];
  const model = openModel({ file, timeoutMs: HOUR, threads: 1, promptFolder: join(dirname(file), 'prompts') }, log);
  return {
    answer: (turn) =>
      cached(join(cacheFolder(), 'notes'), [identity, turn], async () => {
        const answer = await model.answer(turn);
        if (!answer.answered) throw new Error(`the model failed: ${answer.why}`);
        return answer;
      }),
    close: () => model.close(),
  };
}
