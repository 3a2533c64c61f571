// usage: node render.mjs STEM
// Draws STEM.dot and STEM.mmd, saves STEM.RENDERER.png, and prints the labels in each picture
// as JSON. Mermaid 13 is a rewrite, and many sites still run 11, so both draw.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const stem = process.argv[2];

function graphviz() {
  const { error, status, stdout, stderr } = spawnSync('dot', ['-Tsvg', `${stem}.dot`], { encoding: 'utf8' });
  if (status !== 0 || stderr) throw error ?? new Error(`dot: ${stderr}`);
  return stdout.slice(stdout.indexOf('<svg'));
}

async function mermaid(page, name) {
  const script = new URL(`node_modules/${name}/dist/mermaid.min.js`, import.meta.url);
  await page.addScriptTag({ path: fileURLToPath(script) });
  const source = readFileSync(`${stem}.mmd`, 'utf8');
  return page.evaluate(async (text) => (await window.mermaid.render('picture', text)).svg, source);
}

// Runs in the page. Each renderer wraps and pads a label its own way, so white space is collapsed.
function labelsShown(svg) {
  document.body.innerHTML = svg;
  // Graphviz has a `text` for each line, Mermaid 13 a `tspan`, and Mermaid 11 a `br` between them.
  const gap = (node) => (/^(text|tspan|br)$/i.test(node.nodeName) ? ' ' : '');
  const words = (node) => node.nodeValue ?? [...node.childNodes].map(words).join('') + gap(node);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const labels = document.getElementById('graph0')
    ? all('g').map((group) => all(':scope > text', group).map(words).join(''))
    : all('text, foreignObject').map(words);
  return labels.map((label) => label.replace(/\s+/g, ' ').trim()).filter(Boolean);
}

const renderers = {
  graphviz,
  mermaid11: (page) => mermaid(page, 'mermaid11'),
  mermaid13: (page) => mermaid(page, 'mermaid'),
};

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  const shown = {};
  for (const [name, draw] of Object.entries(renderers)) {
    const page = await browser.newPage({ offline: true });
    shown[name] = await page.evaluate(labelsShown, await draw(page));
    await page.locator('svg').first().screenshot({ path: `${stem}.${name}.png` });
  }
  console.log(JSON.stringify(shown));
} finally {
  await browser.close();
}
