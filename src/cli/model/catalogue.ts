export type Known = { name: string; repository: string; file: string; sizeMb: number; memoryMb: number; use: string };

/** The first is the default. Memory is that of a loaded model's process, rounded up. */
export const KNOWN_MODELS: readonly [Known, ...Known[]] = [
  {
    name: 'smollm2-1.7b',
    repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF',
    file: 'smollm2-1.7b-instruct-q4_k_m.gguf',
    sizeMb: 1060,
    memoryMb: 2600,
    use: 'the default, and the best that we have measured',
  },
  {
    name: 'smollm2-360m',
    repository: 'HuggingFaceTB/SmolLM2-360M-Instruct-GGUF',
    file: 'smollm2-360m-instruct-q8_0.gguf',
    sizeMb: 390,
    memoryMb: 700,
    use: 'for a small gateway; it understands much less',
  },
];
