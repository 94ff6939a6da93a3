/** The parts of a run, in their order. Only the last is scored. */
export const STAGES = { survey: 'Finding the occupancy', learning: 'Learning', scoring: 'Simulating' };
export type Stage = keyof typeof STAGES;
