/**
 * The part of vitest's JSON report that is counted.
 * @typedef {{ testResults: { status: string, assertionResults: { status: string }[] }[] }} Report
 */

/**
 * The closing line of `npm test`. A file that failed outside its tests, in an import or a hook, counts as one failure.
 * @param {Report} report
 */
export function testTotals({ testResults }) {
  let passed = 0;
  let failed = 0;
  for (const file of testResults) {
    const statuses = file.assertionResults.map(({ status }) => status);
    passed += statuses.filter((status) => status === 'passed').length;
    failed += statuses.filter((status) => status === 'failed').length || (file.status === 'failed' ? 1 : 0);
  }
  return `${passed} passed, ${failed} failed`;
}
