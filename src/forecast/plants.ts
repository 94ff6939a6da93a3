// What a plant should give in a given weather, by its description alone.
import { getPosition } from 'suncalc';

/** `capacity` is its output at 1000 W/m² and 25 °C. `azimuthDeg` is clockwise from north. */
export type SolarPlant = {
  kind: 'pv';
  capacity: number;
  latitude: number;
  longitude: number;
  tiltDeg: number;
  azimuthDeg: number;
};

/** `curve` rises in speed, and the turbine stops outside it. The wind is known at `windHeightM`. */
export type WindPlant = {
  kind: 'wind';
  curve: { speed: number; power: number }[];
  hubHeightM: number;
  windHeightM: number;
};

export type Plant = SolarPlant | WindPlant;

const RADIANS = Math.PI / 180;
const SOLAR_CONSTANT = 1361;
const ALBEDO = 0.2;
/** What is left after soiling, wiring and the inverter. */
const EFFICIENCY = 0.86;
const LOSS_PER_K = 0.004;
const CELL_K_PER_W_M2 = 0.03;
/** Of open country. */
const SHEAR_EXPONENT = 1 / 7;

/** `irradiance` is global horizontal, in W/m². With none, the sky is clear. */
export function solarOutput(plant: SolarPlant, at: number, irradiance: number | undefined, airC = 20): number {
  const sun = getPosition(new Date(at), plant.latitude, plant.longitude);
  const [height, tilt] = [sun.altitude * RADIANS, plant.tiltDeg * RADIANS];
  const up = Math.sin(height);
  if (up <= 0) return 0;
  // Haurwitz's clear sky.
  const global = Math.max(0, irradiance ?? 1098 * up * Math.exp(-0.059 / up));
  // Near the horizon a small error in time would make a huge beam.
  const diffuse = up < 0.065 ? global : global * diffuseShare(global / (SOLAR_CONSTANT * up));
  const facing =
    up * Math.cos(tilt) + Math.cos(height) * Math.sin(tilt) * Math.cos((sun.azimuth - plant.azimuthDeg) * RADIANS);
  const beam = Math.min(SOLAR_CONSTANT, (global - diffuse) / up) * Math.max(0, facing);
  const plane = beam + (diffuse * (1 + Math.cos(tilt)) + ALBEDO * global * (1 - Math.cos(tilt))) / 2;
  const share = (plane / 1000) * EFFICIENCY * (1 - LOSS_PER_K * (airC + CELL_K_PER_W_M2 * plane - 25));
  return plant.capacity * Math.min(1, share);
}

/** Erbs, Klein and Duffie's fit to the clearness index. */
function diffuseShare(k: number): number {
  if (k <= 0.22) return 1 - 0.09 * k;
  return k > 0.8 ? 0.165 : 0.9511 - 0.1604 * k + 4.388 * k ** 2 - 16.638 * k ** 3 + 12.336 * k ** 4;
}

export function windOutput({ curve, hubHeightM, windHeightM }: WindPlant, windSpeed: number): number {
  const speed = windSpeed * (hubHeightM / windHeightM) ** SHEAR_EXPONENT;
  const next = curve.findIndex((point, index) => index > 0 && point.speed >= speed);
  if (next < 0 || speed < curve[0]!.speed) return 0;
  const [from, to] = [curve[next - 1]!, curve[next]!];
  return from.power + ((to.power - from.power) * (speed - from.speed)) / (to.speed - from.speed);
}
