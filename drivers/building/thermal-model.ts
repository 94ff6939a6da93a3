import { DAY, HOUR, MINUTE } from '../../src/core/duration.ts';

/** Temperatures are in °C. A room with no `cooling` has only a radiator. */
export type Room = { air: number; walls: number; heating: number; cooling?: number; gainKw: number; heatKw: number };

const AIR_KWH_PER_K = 0.6;
const WALLS_KWH_PER_K = 8;
const AIR_TO_WALLS_KW_PER_K = 0.8;
const AIR_TO_OUTDOORS_KW_PER_K = 0.12;
const AIR_TO_NEIGHBOUR_KW_PER_K = 0.05;
const PLANT_KW = 6;
const PLANT_KW_PER_K = 12;
const PLANT_COP = 3;
const BASE_LOAD_KW = 0.8;
const MAX_STEP_MS = MINUTE;

/** Three simulated rooms in a row on a cool day, each with its air, its walls and a proportional thermostat. */
export class ThermalModel {
  readonly rooms = {
    lobby: { air: 18.6, walls: 18.8, heating: 19, gainKw: 0.2, heatKw: 0 } as Room,
    office: { air: 22.8, walls: 22.5, heating: 19, cooling: 27, gainKw: 3.2, heatKw: 0 } as Room,
    lab: { air: 19.4, walls: 19.5, heating: 19, gainKw: 0.7, heatKw: 0 } as Room,
  };
  #wall: number;

  constructor(startWall: number) {
    this.#wall = startWall;
  }

  get outdoor(): number {
    return 9 + 5 * Math.cos((2 * Math.PI * (this.#hour - 15)) / 24);
  }

  get powerKw(): number {
    const kw = Object.values(this.rooms).map((room) => Math.abs(room.heatKw) / PLANT_COP + this.#gain(room));
    return kw.reduce((sum, part) => sum + part, BASE_LOAD_KW);
  }

  advanceTo(wall: number): void {
    while (this.#wall < wall) {
      const ms = Math.min(MAX_STEP_MS, wall - this.#wall);
      this.#step(ms / HOUR);
      this.#wall += ms;
    }
  }

  get #hour(): number {
    return (this.#wall % DAY) / HOUR;
  }

  #gain({ gainKw }: Room): number {
    return this.#hour >= 8 && this.#hour < 18 ? gainKw : 0.1 * gainKw;
  }

  #step(hours: number): void {
    const rooms = Object.values(this.rooms);
    const airs = rooms.map(({ air }) => air);
    const demand = (kelvins: number): number => Math.min(PLANT_KW, Math.max(0, kelvins * PLANT_KW_PER_K));
    for (const [index, room] of rooms.entries()) {
      const { air, walls, heating, cooling = Number.POSITIVE_INFINITY } = room;
      const neighbours = (airs[index - 1] ?? air) + (airs[index + 1] ?? air) - 2 * air;
      const toWalls = AIR_TO_WALLS_KW_PER_K * (air - walls);
      const lost = AIR_TO_OUTDOORS_KW_PER_K * (air - this.outdoor) - AIR_TO_NEIGHBOUR_KW_PER_K * neighbours;
      room.heatKw = demand(heating - air) - demand(air - cooling);
      room.air += ((room.heatKw + this.#gain(room) - toWalls - lost) * hours) / AIR_KWH_PER_K;
      room.walls += (toWalls * hours) / WALLS_KWH_PER_K;
    }
  }
}
