// Prints the closing line from vitest's JSON report. Here a skipped test is a failed one.
import { readFileSync } from 'node:fs';

const [file, status] = process.argv.slice(2);
const { testResults = [] } = JSON.parse(readFileSync(file, 'utf8') || '{}');
const tests = testResults.flatMap(({ assertionResults }) => assertionResults);
const others = tests.filter((test) => test.status !== 'passed');
for (const test of others) console.log(`${test.status}: ${test.fullName}`);

// A file that does not load, or an error outside any test, fails the run with no test to show for it.
const failed = Math.max(others.length, status === '0' && tests.length > 0 ? 0 : 1);
console.log(`${tests.length - others.length} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
