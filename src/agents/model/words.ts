import type { Language } from '../../core/events.ts';

const english = {
  step: (step: number, most: number): string => `step ${step} of at most ${most}`,
  outOfSteps: (steps: number): string => `it found no answer within its limit of ${steps} steps`,
  outOfBudget: 'the steps that it shares with other agents are spent',
  silent: (why: string): string => `the model did not answer: ${why}`,
  invented: (number: string): string => `the model gave the number ${number}, which it was not shown`,
  unreadable: 'the model kept to neither a tool call nor an answer',
  handing: (agent: string): string => `handing over to ${agent}`,
  answered: (agent: string, steps: number, answer: string): string => `${agent} (steps: ${steps}) answered: ${answer}`,
  failed: (agent: string, why: string): string => `${agent} could not help: ${why}`,
  guarded: (agent: string, condition: string): string => `${agent} is asked only while ${condition}`,
  unread: (point: string): string => `, and ${point} has no fresh reading`,
  alone: 'none of its "members" is an agent that it may hand over to',
  noMatch: (agents: string): string => `No agent matches this. There are: ${agents}`,
  tied: (agents: string): string => `Several agents fit this equally; name one: ${agents}`,
  proposed: (changes: string): string => `[Proposed: ${changes}]`,
  refused: (changes: string, why: string): string => `[Not allowed: ${changes}: ${why}]`,
  unchanged: '[No change was proposed.]',
};

const chinese: typeof english = {
  step: (step, most) => `第 ${step} 步（最多 ${most} 步）`,
  outOfSteps: (steps) => `在 ${steps} 步的上限内没有得出答案`,
  outOfBudget: '与其他智能体共用的步数已用完',
  silent: (why) => `模型没有回答：${why}`,
  invented: (number) => `模型给出了没有来源的数字 ${number}`,
  unreadable: '模型的输出既不是工具调用，也不是回答',
  handing: (agent) => `转交给 ${agent}`,
  answered: (agent, steps, answer) => `${agent}（${steps} 步）回答：${answer}`,
  failed: (agent, why) => `${agent} 无法处理：${why}`,
  guarded: (agent, condition) => `只有满足条件时才会转交给 ${agent}：${condition}`,
  unread: (point) => `，而 ${point} 没有最新读数`,
  alone: '它的 "members" 中没有可以转交的智能体',
  noMatch: (agents) => `没有匹配的智能体。现有：${agents}`,
  tied: (agents) => `有多个智能体同样合适，请指定一个：${agents}`,
  proposed: (changes) => `[已提议：${changes}]`,
  refused: (changes, why) => `[不允许：${changes}：${why}]`,
  unchanged: '[没有提议任何更改。]',
};

export const WORDS: Record<Language, typeof english> = { en: english, zh: chinese };
