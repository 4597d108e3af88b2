// Reads a run's report, and prints the id of each test that passed, with a NUL after it.
const report = require("fs").readFileSync(0, "utf8").replace(/^built\n/, "");
const counts = new Map();

function note(test, outcome) {
  const count = (counts.get(test) || 0) + 1;
  counts.set(test, count);
  if (outcome === "passed") process.stdout.write(test + (count > 1 ? ` #${count}` : "") + "\0");
}

for (const line of report.split("\n").filter(Boolean)) {
  const record = JSON.parse(line);
  if (record.test) note(record.test, record.outcome);
  // Jest and Vitest write one object for the whole run.
  for (const file of record.testResults || []) {
    const path = require("path").relative(".", file.name);
    for (const test of file.assertionResults) {
      note([path, ...(test.ancestorTitles || []).filter(Boolean), test.title].join("::"), test.status);
    }
  }
}
