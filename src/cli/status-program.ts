// The build makes one file of this, with no other command's code. Scripts and monitors call `status` often, and to find
// and link the chunks that it shares with the others took a fifth of its time.
export { main } from './program.ts';
