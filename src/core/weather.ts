/** The weather at one moment. `at` is wall time, and the irradiance is global horizontal. */
export type WeatherPoint = {
  at: number;
  temperature_c: number;
  irradiance_w_m2?: number;
  humidity_percent?: number;
  wind_m_s?: number;
};

export type Forecast = {
  source: 'sensors' | 'epw' | 'open-meteo';
  /** It is the very weather that will come, as in a simulation. */
  perfect: boolean;
  /** Hourly and in order, from the hour before now. */
  hours: WeatherPoint[];
};
