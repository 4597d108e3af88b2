// A reporter for `node --test`. It writes a JSON line for each test.
import path from "node:path";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";

const wellFormed = (value) => (typeof value === "string" ? Buffer.from(value).toString() : value);
// An object without a prototype has no text of its own.
const textOf = (error) => (error && !error.toString ? inspect(error) : String(error));
const line = (record) => JSON.stringify(record, (_, value) => wellFormed(value)) + "\n";
const relative = (file = "") =>
  path.relative(".", file.startsWith("file:") ? fileURLToPath(file) : file);

export default async function* report(events) {
  const names = [];
  const printed = new Map();
  for await (const { type, data } of events) {
    const file = relative(data?.file);
    if (type === "test:stderr") printed.set(file, ((printed.get(file) ?? "") + data.message).slice(-3000));
    if (type === "test:start") names.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const failed = type === "test:fail";
    const error = data.details?.error?.cause ?? data.details?.error ?? "";
    const seen = {
      outcome: data.skip || data.todo ? "skipped" : failed ? "failed" : "passed",
      message: textOf(error).slice(0, 600),
      trace: String(error.stack ?? "").slice(-3000),
    };
    const id = [file, ...names.slice(0, data.nesting), data.name].join("::");
    // A file is reported as a test if it fails to load, or holds no tests.
    if (data.nesting === 0 && relative(data.name) === file) {
      const cause = /^\w*Error\b.*/m.exec(printed.get(file) ?? "");
      if (failed) yield line({ unloaded: file, ...seen, message: cause?.[0] ?? seen.message });
    } else if (data.details?.type !== "suite") {
      yield line({ test: id, ...seen });
    } else if (failed && data.details.error.failureType !== "subtestsFailed") {
      yield line({ unloaded: id, ...seen });
    }
  }
  yield line({ end: true });
}
