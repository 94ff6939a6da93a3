import { z } from 'zod';
import { WEATHER_KINDS } from '../../forecast/weather.ts';
import { compute } from '../compute.ts';
import { defineTool } from '../tool.ts';
import { evidenceFor } from './evidence.ts';
import { forecastInput, forecastOutput, showForecast, spanOf } from './request.ts';

export const loadForecastTool = defineTool({
  name: 'load_forecast',
  description: 'Forecasts a load from minutes to days ahead, with 80 % intervals, from its history and the weather.',
  input: z.strictObject(forecastInput),
  output: z.object({ weather_used: z.array(z.enum(WEATHER_KINDS)), ...forecastOutput }),
  async run(given, context) {
    const evidence = await evidenceFor(given, context);
    const { forecastLoadJob } = await import('../../forecast/load.ts');
    const outlook = await compute(
      context,
      forecastLoadJob,
      evidence.history,
      evidence.weather,
      spanOf(evidence, given),
    );
    return { weather_used: outlook.weatherUsed, ...showForecast(evidence, outlook) };
  },
});
