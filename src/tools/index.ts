import { findAgentsTool } from './agents.ts';
import { demandResponse } from './demand.ts';
import { generationForecastTool } from './forecast/generation-forecast.ts';
import { loadForecastTool } from './forecast/load-forecast.ts';
import { contingencyAnalysisTool } from './grid/contingency-analysis.ts';
import { economicDispatchTool } from './grid/economic-dispatch.ts';
import { equipmentHealthTool } from './grid/equipment-health.ts';
import { faultLocationTool } from './grid/fault-location.ts';
import { marketClearingTool } from './grid/market-clearing.ts';
import { optimalPowerFlowTool } from './grid/optimal-power-flow.ts';
import { powerFlowTool } from './grid/power-flow.ts';
import { stateEstimationTool } from './grid/state-estimation.ts';
import { topologyAnalysisTool } from './grid/topology-analysis.ts';
import { readPoints, readTrend } from './points.ts';
import { siteTools } from './site/index.ts';
import { readTariff } from './tariff.ts';
import type { Tool } from './tool.ts';
import { weatherQuery } from './weather.ts';

// biome-ignore format: one line for each tool
export const builtInTools: readonly Tool[] = [
  readPoints,
  readTrend,
  ...siteTools,
  weatherQuery,
  readTariff,
  demandResponse,
  findAgentsTool,
  powerFlowTool,
  topologyAnalysisTool,
  faultLocationTool,
  contingencyAnalysisTool,
  optimalPowerFlowTool,
  stateEstimationTool,
  economicDispatchTool,
  equipmentHealthTool,
  marketClearingTool,
  loadForecastTool,
  generationForecastTool,
];
