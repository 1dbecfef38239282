import { readdirSync, readFileSync } from "node:fs";

const TICK_MS = 10;
const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");

/** Undefined if the process or thread that `read` looks at has ended. */
function unlessEnded(read) {
  try {
    return read();
  } catch (error) {
    if (!["ENOENT", "ESRCH"].includes(error.code)) throw error;
  }
}

/** The CPU time that a process and its children have used so far. */
export function cpuMs(pid) {
  const fields = proc(pid, "stat").split(") ").at(-1).split(" ");
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => unlessEnded(() => proc(pid, `task/${task}/children`).match(/\d+/g)) ?? [],
  );
  const own = (Number(fields[11]) + Number(fields[12])) * TICK_MS;
  return children.reduce((sum, child) => sum + (unlessEnded(() => cpuMs(child)) ?? 0), own);
}

export const peakMemoryMB = (pid) => Number(proc(pid, "status").match(/VmHWM:\s*(\d+)/)[1]) / 1024;

/** The machine's CPU time since it started: `idle`, `stolen` by a hypervisor, and `all`. */
export function machineTicks() {
  const ticks = readFileSync("/proc/stat", "utf8").split(/\s+/, 9).slice(1).map(Number);
  return { idle: ticks[3] + ticks[4], stolen: ticks[7], all: ticks.reduce((sum, each) => sum + each) };
}

/** Samples two totals. The result gives how much `part` grew for each unit of `whole`, between two past moments. */
function watchShare(scope, read) {
  const samples = [];
  const timer = setInterval(() => samples.push({ at: Date.now(), ...unlessEnded(read) }), 200);
  scope.defer(() => clearInterval(timer));
  return ([from, until]) => {
    const within = samples.filter(({ at }) => at >= from && at <= until);
    return (within.at(-1).part - within[0].part) / (within.at(-1).whole - within[0].whole);
  };
}

/** The result gives the cores that a process kept busy between two past moments. */
export const watchCPU = (scope, pid) => watchShare(scope, () => ({ part: cpuMs(pid), whole: Date.now() }));

/** The result gives the share of the machine's CPU time that was idle between two past moments. */
export const watchIdle = (scope) =>
  watchShare(scope, () => {
    const { idle, all } = machineTicks();
    return { part: idle, whole: all };
  });

/** Returns a function that gives the share of all CPU time since this call that a hypervisor gave to others. */
export function watchStolenTime() {
  const before = machineTicks();
  return () => {
    const now = machineTicks();
    return (now.stolen - before.stolen) / (now.all - before.all);
  };
}
