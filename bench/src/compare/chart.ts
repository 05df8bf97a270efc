import { figure } from '../measure.ts';
import type { Result } from './rounds.ts';

const [WIDTH, LABELS, LONGEST_BAR, ROW, TOP] = [720, 190, 440, 32, 52];

/** Steps a second as horizontal bars. It has its own background, so that it reads on light and dark pages. */
export function barChart(title: string, results: readonly Result[]): string {
  const most = Math.max(...results.map(({ stepsPerSecond }) => stepsPerSecond));
  const height = TOP + results.length * ROW + 12;
  const bars = results.map(({ name, stepsPerSecond }, row) => {
    const [y, length] = [TOP + row * ROW, Math.round((LONGEST_BAR * stepsPerSecond) / most)];
    return [
      `<text x="${LABELS - 12}" y="${y + 16}" text-anchor="end">${name}</text>`,
      `<rect x="${LABELS}" y="${y}" width="${length}" height="22" rx="3" fill="${name.startsWith('Belay') ? '#2563eb' : '#94a3b8'}"/>`,
      `<text x="${LABELS + length + 8}" y="${y + 16}">${figure(stepsPerSecond)}</text>`,
    ].join('');
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="14" fill="#0f172a">`,
    `<title>${title}</title><rect width="${WIDTH}" height="${height}" rx="8" fill="#fff"/>`,
    `<text x="20" y="30" font-weight="bold">${title}</text>`,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
