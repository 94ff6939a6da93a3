/** The weather at one moment. `at` is wall time, and the irradiance is global horizontal. */
export type WeatherPoint = {
  at: number;
  temperature_c: number;
  irradiance_w_m2?: number;
  humidity_percent?: number;
  wind_m_s?: number;
};

export type Forecast = {
  /** An EPW file that is not `perfect` gives a typical year's weather, and not today's. */
  source: 'sensors' | 'epw' | 'open-meteo';
  /** It is the very weather that will come, as in a simulation. */
  perfect: boolean;
  /** Hourly and in order, from the hour before now. */
  hours: WeatherPoint[];
  /** The wall time at which a service gave it. */
  fetchedAt?: number;
};

/** How far a forecast reaches, where its source does. */
export const FORECAST_HOURS = 48;
