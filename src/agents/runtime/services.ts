import type { Demand } from '../../building/demand.ts';
import type { Goal } from '../../building/goals.ts';
import type { Compute } from '../../core/job.ts';
import type { Solve } from '../../core/linear-program.ts';
import type { Forecast, WeatherPoint } from '../../core/weather.ts';
import type { HeldFault } from '../../core/wiring.ts';
import type { AgentCard } from './agent.ts';

/** What the daemon knows or can work out for agents, besides the points. Nothing here acts on the world. */
export type Services = {
  /** Undefined where the site has no source of weather, or none that is fresh. */
  forecast(): Forecast | undefined;
  /** What the site's own sensors show, and why a weather service gives nothing new. */
  weatherNow(): { measured: WeatherPoint | undefined; problem: string | undefined };
  /** The points of those sensors, and what turns each into the unit of a `WeatherPoint`. */
  weatherSensors?: readonly { point: string; gives: keyof WeatherPoint; scale: number; offset: number }[];
  demand(): Demand;
  /** From the operators' notes that are in force or to come. */
  goals(): Goal[];
  /** Undefined where the envelope holds no bus of the network as faulted. */
  fault?(network: string): HeldFault | undefined;
  solve: Solve;
  compute: Compute;
  /** The runtime adds this. */
  agents?(): AgentCard[];
};
