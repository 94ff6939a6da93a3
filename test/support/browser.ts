import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { needProgram } from './needs.ts';

const QUIET = ['--disable-gpu', '--disable-quic'];

/**
 * A page of Chromium at `link`, which closes when the test ends. The test then fails if the page has thrown, broken its
 * content security policy or asked another host for anything. `requestsMade` are all that it has made.
 */
export async function openPage(context, link, options = {}) {
  const browser = await chromium.launch({ executablePath: needProgram(context, 'chromium'), args: QUIET });
  const page = await browser.newPage(options);
  const [faults, requests] = [[], []];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => requests.push(request));
  context.onTestFinished(async () => {
    await browser.close();
    const strays = requests.map((request) => request.url()).filter((url) => !url.startsWith(new URL(link).origin));
    expect([...faults, ...strays]).toEqual([]);
  });
  await page.goto(link);
  return Object.assign(page, { requestsMade: requests });
}
