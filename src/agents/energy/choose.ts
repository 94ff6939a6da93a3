import type { Decision } from '../../core/decision.ts';
import type { Message, Model } from '../../core/model.ts';

export type Scored = { name: string; score: number };

export type Choice<Candidate> = { chosen: Candidate } & Pick<Decision, 'by' | 'model_problem' | 'latency_ms'>;

/** People this far outside their band are worth more than the score gives them. */
const FAR_K = 1;

/**
 * It holds no figure, so that a week has only a few different ones. Nor does it say "comfortable", to which the 1.7B
 * model always answers "comfort".
 */
function question(situation: string, names: readonly string[]): Message {
  const rough = situation
    .replace('comfortable', 'fine')
    .replace(/([\d.]+) K/, (_, kelvins) => (Number(kelvins) < FAR_K ? 'slightly' : 'far'));
  return { role: 'user', content: `${rough}. Best score first: ${names.join(', ')}` };
}

function example(situation: string, names: string[], answer: string): Message[] {
  return [question(situation, names), { role: 'assistant', content: answer }];
}

// No text from a device, a note or a site file is in this prompt.
const PREAMBLE: Message[] = [
  {
    role: 'system',
    content: 'Answer with the first option. But if people are far too warm or far too cold, answer comfort.',
  },
  ...example('People are comfortable', ['balanced', 'eco', 'comfort'], 'balanced'),
  ...example('People are far too cold', ['balanced', 'comfort', 'eco'], 'comfort'),
  ...example('People are slightly too cold', ['eco', 'comfort'], 'eco'),
  ...example('The building is empty', ['eco', 'balanced', 'comfort'], 'eco'),
  ...example('People are slightly too warm', ['balanced', 'comfort', 'eco'], 'balanced'),
  ...example('People are comfortable', ['eco', 'balanced', 'comfort'], 'eco'),
  ...example('The building is empty', ['balanced', 'comfort'], 'balanced'),
];

/** Decoding is greedy, so a model answers the same question in the same way. There are under a hundred questions. */
const answers = new WeakMap<Model, Map<string, string>>();

/** `candidates` are best first. Whatever the model does, the result is one of them. A reused answer takes 0 ms. */
export async function choose<Candidate extends Scored>(
  model: Model | undefined,
  situation: string,
  candidates: readonly [Candidate, ...Candidate[]],
): Promise<Choice<Candidate>> {
  const [best] = candidates;
  if (!model || candidates.length === 1) return { chosen: best, by: 'score' };
  const names = candidates.map(({ name }) => name);
  const asked = question(situation, names);
  const known = answers.get(model) ?? new Map<string, string>();
  const earlier = candidates.find(({ name }) => name === known.get(asked.content));
  if (earlier) return { chosen: earlier, by: 'model', latency_ms: 0 };

  const answer = await model.answer({
    messages: [...PREAMBLE, asked],
    keep: PREAMBLE.length,
    grammar: `root ::= ${names.map((name) => `"${name}"`).join(' | ')}`,
    maxTokens: 12,
  });
  if (!answer.answered) return { chosen: best, by: 'score', model_problem: answer.why };
  const chosen = candidates.find(({ name }) => name === answer.text.trim());
  if (!chosen) return { chosen: best, by: 'score', model_problem: 'its answer was none of the candidates' };
  answers.set(model, known.set(asked.content, chosen.name));
  return { chosen, by: 'model', latency_ms: answer.latencyMs };
}
