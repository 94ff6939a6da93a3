import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { field, type Metadata, type Tensor } from './gguf.ts';
import { type Encoding, F32, Q4_0, Q8_0 } from './quantise.ts';
import { listTensors, type StoredTensor } from './safetensors.ts';

const MOSTLY_Q4_0 = 2;
const MOSTLY_Q8_0 = 7;
const QUANTIZATION_VERSION = 2;
const NORMAL_TOKEN = 1;
const CONTROL_TOKEN = 3;

type Config = {
  bos_token_id: number;
  eos_token_id: number;
  hidden_size: number;
  intermediate_size: number;
  max_position_embeddings: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  num_key_value_heads: number;
  rms_norm_eps: number;
  rope_theta: number;
};

type Tokenizer = { added_tokens: { id: number }[]; model: { vocab: Record<string, number>; merges: string[] } };

/** The output matrix is tied to the embeddings, so there is none. */
const GGUF_NAMES = new Map([
  ['embed_tokens', 'token_embd'],
  ['norm', 'output_norm'],
  ['input_layernorm', 'attn_norm'],
  ['self_attn.q_proj', 'attn_q'],
  ['self_attn.k_proj', 'attn_k'],
  ['self_attn.v_proj', 'attn_v'],
  ['self_attn.o_proj', 'attn_output'],
  ['post_attention_layernorm', 'ffn_norm'],
  ['mlp.gate_proj', 'ffn_gate'],
  ['mlp.up_proj', 'ffn_up'],
  ['mlp.down_proj', 'ffn_down'],
]);

/** A folder of SmolLM2's Hugging Face files, in the terms of llama.cpp's `llama` architecture. */
export async function readLlama(
  folder: string,
  name: string,
  weights: Encoding,
): Promise<{ metadata: Metadata; tensors: Tensor[] }> {
  const json = async <Content>(file: string): Promise<Content> =>
    JSON.parse(await readFile(join(folder, file), 'utf8'));
  const config = await json<Config>('config.json');
  const { chat_template } = await json<{ chat_template: string }>('tokenizer_config.json');
  const headSize = config.hidden_size / config.num_attention_heads;
  const metadata = {
    'general.architecture': field.string('llama'),
    'general.name': field.string(name),
    'general.file_type': field.uint32(weights === Q4_0 ? MOSTLY_Q4_0 : MOSTLY_Q8_0),
    'general.quantization_version': field.uint32(QUANTIZATION_VERSION),
    'llama.block_count': field.uint32(config.num_hidden_layers),
    'llama.context_length': field.uint32(config.max_position_embeddings),
    'llama.embedding_length': field.uint32(config.hidden_size),
    'llama.feed_forward_length': field.uint32(config.intermediate_size),
    'llama.attention.head_count': field.uint32(config.num_attention_heads),
    'llama.attention.head_count_kv': field.uint32(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': field.float32(config.rms_norm_eps),
    'llama.rope.dimension_count': field.uint32(headSize),
    'llama.rope.freq_base': field.float32(config.rope_theta),
    ...vocabulary(await json<Tokenizer>('tokenizer.json')),
    'tokenizer.ggml.bos_token_id': field.uint32(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': field.uint32(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': field.bool(false),
    'tokenizer.chat_template': field.string(chat_template),
  };
  const stored = await listTensors(join(folder, 'model.safetensors'));
  return { metadata, tensors: stored.map((tensor) => llamaTensor(tensor, headSize, weights)) };
}

function vocabulary({ added_tokens, model }: Tokenizer): Metadata {
  const tokens = Object.entries(model.vocab).sort(([, a], [, b]) => a - b);
  const added = new Set(added_tokens.map(({ id }) => id));
  return {
    'tokenizer.ggml.model': field.string('gpt2'),
    'tokenizer.ggml.pre': field.string('smollm'),
    'tokenizer.ggml.tokens': field.strings(tokens.map(([text]) => text)),
    'tokenizer.ggml.token_type': field.int32s(tokens.map(([, id]) => (added.has(id) ? CONTROL_TOKEN : NORMAL_TOKEN))),
    'tokenizer.ggml.merges': field.strings(model.merges),
  };
}

export function llamaTensor({ name, shape, read }: StoredTensor, headSize: number, weights: Encoding = Q8_0): Tensor {
  const [, layer, part = ''] = /^model\.(?:layers\.(\d+)\.)?(.+)\.weight$/.exec(name) ?? [];
  const renamed = GGUF_NAMES.get(part);
  if (renamed === undefined) throw new Error(`${name} has no place in a llama model`);
  const [rows = 1] = shape;
  const isRotary = renamed === 'attn_q' || renamed === 'attn_k';
  // The embeddings are the output matrix too, where coarse steps cost the most.
  const matrix = layer === undefined ? Q8_0 : weights;
  return {
    name: layer === undefined ? `${renamed}.weight` : `blk.${layer}.${renamed}.weight`,
    shape,
    encoding: shape.length === 1 ? F32 : matrix,
    read: isRotary ? async () => interleaveHalves(await read(), rows, headSize) : read,
  };
}

/** Hugging Face rotates a row together with the one half a head away, and llama.cpp with its neighbour. */
function interleaveHalves(matrix: Buffer, rows: number, headSize: number): Buffer {
  const rowBytes = matrix.length / rows;
  const reordered = Array.from({ length: rows }, (_, row) => {
    const inHead = row % headSize;
    const source = row - inHead + (inHead >> 1) + (inHead & 1) * (headSize / 2);
    return matrix.subarray(source * rowBytes, (source + 1) * rowBytes);
  });
  return Buffer.concat(reordered);
}
