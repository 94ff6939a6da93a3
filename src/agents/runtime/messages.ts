import type { Outcome } from '../../core/driver.ts';
import { formatDuration } from '../../core/duration.ts';
import type { Language } from '../../core/events.ts';
import type { AuditRecord } from '../../core/proposal.ts';

/** Why a run began. `detail` is the point that changed, or who asked. */
export type Cause = { kind: 'start' | 'period' | 'retry' | 'change' | 'hand'; detail?: string };

const english = {
  began: ({ kind, detail }: Cause): string =>
    ({
      start: 'first run',
      period: 'run on its period',
      retry: 'run again after a failure',
      change: `run because ${detail} changed`,
      hand: `run asked for by ${detail}`,
    })[kind],
  calling: (tool: string, input: string): string => `calling ${tool} with ${input}`,
  gave: (tool: string, output: string): string => `${tool} gave ${output}`,
  toolFailed: (tool: string, why: string): string => `${tool} failed: ${why}`,
  chose: (choice: string, reason: string): string => `chose "${choice}": ${reason}`,
  finished: 'done',
  failed: (why: string): string => `the run failed: ${why}`,
  late: (ms: number): string => `it missed its deadline of ${formatDuration(ms)}`,
  cutShort: { paused: 'it was paused', stopped: 'it was stopped', left: 'whoever asked for it has left' },
  verdicts: { accepted: 'accepted', clamped: 'clamped', rejected: 'rejected', pending: 'waiting for approval' },
  outcomes: {
    confirmed: 'confirmed',
    mismatch: 'the device holds another value',
    failed: 'the write failed',
    unknown: 'outcome unknown',
    not_sent: 'not sent',
  } satisfies Record<Outcome, string>,
  shadow: 'not written in shadow mode',
};

const chinese: typeof english = {
  began: ({ kind, detail }) =>
    ({
      start: '首次运行',
      period: '按周期运行',
      retry: '失败后重新运行',
      change: `因 ${detail} 变化而运行`,
      hand: `应 ${detail} 的请求运行`,
    })[kind],
  calling: (tool, input) => `调用工具 ${tool}，参数：${input}`,
  gave: (tool, output) => `工具 ${tool} 返回：${output}`,
  toolFailed: (tool, why) => `工具 ${tool} 调用失败：${why}`,
  chose: (choice, reason) => `已选择“${choice}”：${reason}`,
  finished: '已完成',
  failed: (why) => `运行失败：${why}`,
  late: (ms) => `超过了 ${formatDuration(ms)} 的时限`,
  cutShort: { paused: '智能体已暂停', stopped: '智能体已停止', left: '请求方已离开' },
  verdicts: { accepted: '已接受', clamped: '已限幅', rejected: '已拒绝', pending: '等待批准' },
  outcomes: {
    confirmed: '已确认',
    mismatch: '设备上的值不一致',
    failed: '写入失败',
    unknown: '结果未知',
    not_sent: '未发送',
  },
  shadow: '影子模式，未写入',
};

export const MESSAGES: Record<Language, typeof english> = { en: english, zh: chinese };

export function describeVerdict({ writes, verdict, outcome, mode, findings }: AuditRecord, language: Language): string {
  const { verdicts, outcomes, shadow } = MESSAGES[language];
  const what = writes.map(({ point, requested, applied }) => `${point} = ${JSON.stringify(applied ?? requested)}`);
  const hasPassed = verdict === 'accepted' || verdict === 'clamped';
  const how = hasPassed ? [mode === 'shadow' ? shadow : outcomes[outcome]] : [];
  return `${what.join(', ')}: ${[verdicts[verdict], ...how, ...findings.map(({ message }) => message)].join('; ')}`;
}
