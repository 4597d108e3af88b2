// Loaded by `mocha --require`. It writes a JSON line for each test, beside the project's reporter.
const fs = require("fs");
const path = require("path");
const { inspect } = require("util");

const root = process.cwd();
const report = fs.openSync(path.join(__dirname, "report"), "a");
const wanted = JSON.parse(fs.readFileSync(path.join(__dirname, "paths.json"), "utf8"));
const { writeSync } = fs;
const { stringify } = JSON;
const Mocha = Object.values(require.cache)
  .map((module) => /[\\/]lib[\\/]mocha\.c?js$/.test(module.filename || "") && module.exports)
  .find((exported) => exported && exported.Runner);

const send = (record) =>
  writeSync(report, stringify(record, (_, value) => wellFormed(value)) + "\n");
const wellFormed = (value) => (typeof value === "string" ? Buffer.from(value).toString() : value);
// An object without a prototype has no text of its own.
const textOf = (error) => (error && !error.toString ? inspect(error) : String(error));
const failure = (error) => ({
  outcome: "failed",
  message: textOf(error).slice(0, 600),
  trace: String(error && error.stack).slice(-3000),
});

// A file without tests may hold hooks that all the others need.
function isNeeded(file) {
  const name = path.relative(root, file);
  return (
    wanted.some((one) => one === "." || one === name || name.startsWith(one + "/")) ||
    !/^\s*(describe|it|suite|test)\b[.\w]*\(/m.test(fs.readFileSync(file, "utf8"))
  );
}

// Mocha gives up at the first file that fails to load, so it is handed one at a time.
function* eachFile(mocha) {
  const files = mocha.files.filter(isNeeded);
  for (const file of files) {
    mocha.files = [file];
    yield (error) => send({ unloaded: path.relative(root, file), ...failure(error) });
  }
  mocha.files = files;
}

const { loadFiles, loadFilesAsync } = Mocha.prototype;
Mocha.prototype.loadFiles = function (done) {
  for (const unloaded of eachFile(this)) {
    try {
      loadFiles.call(this);
    } catch (error) {
      unloaded(error);
    }
  }
  if (done) done();
};
if (loadFilesAsync) {
  Mocha.prototype.loadFilesAsync = async function (...options) {
    for (const unloaded of eachFile(this)) await loadFilesAsync.apply(this, options).catch(unloaded);
    this.lazyLoadFiles ? this.lazyLoadFiles(true) : (this.loadAsync = true);
  };
}

// Mocha has had `titlePath` only since version 4.
const titlesOf = (test) => (test ? [...titlesOf(test.parent), test.title] : []);
const idOf = (test) =>
  [path.relative(root, test.file || root) || ".", ...titlesOf(test).filter(Boolean)].join("::");

const { run } = Mocha.Runner.prototype;
Mocha.Runner.prototype.run = function (...options) {
  Mocha.Runner.prototype.run = run; // The tests may start runners of their own.
  const outcomes = new Map();
  const goOn = (suite) => {
    suite.bail(false);
    suite.suites.forEach(goOn);
  };
  goOn(this.suite);
  this.on("pass", (test) => outcomes.has(test) || outcomes.set(test, { outcome: "passed" }));
  this.on("pending", (test) => outcomes.set(test, { outcome: "skipped" }));
  this.on("fail", (test, error) => {
    if (test.type === "test") outcomes.set(test, failure(error));
    else send({ unloaded: idOf(test.parent || test), ...failure(error) });
  });
  this.on("end", () => {
    outcomes.forEach((outcome, test) => send({ test: idOf(test), ...outcome }));
    send({ end: true });
  });
  return run.apply(this, options);
};
