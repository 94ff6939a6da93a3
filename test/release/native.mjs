// Uses koffi and node-llama-cpp from the installation at the first argument, with the model at the second.
import { createRequire } from 'node:module';

const [root, modelPath] = process.argv.slice(2);
const require = createRequire(`${root}/`);
const root144 = require('koffi').load('libm.so.6').func('double sqrt(double)')(144);

const { getLlama } = await import(require.resolve('node-llama-cpp'));
const model = await (await getLlama({ gpu: false, build: 'never', maxThreads: 1 })).loadModel({ modelPath });
const sequence = (await model.createContext({ contextSize: 256 })).getSequence();
for await (const token of sequence.evaluate(model.tokenize('1, 2, 3, 4, 5'))) {
  console.log(JSON.stringify({ arch: process.arch, root144, next: model.detokenize([token]) }));
  break;
}
