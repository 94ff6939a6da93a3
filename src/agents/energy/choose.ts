import type { Decision } from '../../core/events.ts';
import type { Message, Model } from '../../core/model.ts';

export type Scored = { name: string; score: number };

export type Choice<Candidate> = { chosen: Candidate } & Pick<Decision, 'by' | 'model_problem' | 'latency_ms'>;

function question(situation: string, candidates: readonly Scored[]): Message {
  const options = candidates.map(({ name, score }) => `${name} ${score.toFixed(1)}`).join(', ');
  return { role: 'user', content: `${situation}. Costs: ${options}` };
}

function example(situation: string, scores: Record<string, number>, answer: string): Message[] {
  const candidates = Object.entries(scores).map(([name, score]) => ({ name, score }));
  return [question(situation, candidates), { role: 'assistant', content: answer }];
}

// The same for every turn, so that the model evaluates it once. No text from a device or a site file is in a prompt.
const PREAMBLE: Message[] = [
  {
    role: 'system',
    content:
      'You set the thermostats of a building. Answer with the name of one option. ' +
      'Take the lowest cost, unless people are far too warm or too cold: then take more comfort.',
  },
  ...example('People are comfortable', { balanced: 1.2, eco: 1.6, comfort: 2.1 }, 'balanced'),
  ...example('People are 3.0 K too cold', { balanced: 4.5, comfort: 5, eco: 5.2 }, 'comfort'),
  ...example('People are comfortable', { eco: 0.3, comfort: 0.9 }, 'eco'),
  ...example('People are 0.3 K too warm', { balanced: 2.4, eco: 2.9, comfort: 3.3 }, 'balanced'),
];

/** `candidates` are best first. Whatever the model does, the result is one of them. */
export async function choose<Candidate extends Scored>(
  model: Model | undefined,
  situation: string,
  candidates: readonly [Candidate, ...Candidate[]],
): Promise<Choice<Candidate>> {
  const [best] = candidates;
  if (!model || candidates.length === 1) return { chosen: best, by: 'score' };
  const answer = await model.answer({
    messages: [...PREAMBLE, question(situation, candidates)],
    grammar: `root ::= ${candidates.map(({ name }) => `"${name}"`).join(' | ')}`,
    maxTokens: 12,
  });
  if (!answer.answered) return { chosen: best, by: 'score', model_problem: answer.why };
  const chosen = candidates.find(({ name }) => name === answer.text.trim());
  if (!chosen) return { chosen: best, by: 'score', model_problem: 'its answer was none of the candidates' };
  return { chosen, by: 'model', latency_ms: answer.latencyMs };
}
