import { readdirSync, readFileSync } from "node:fs";

const TICK_MS = 10;
const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");

/** The CPU time that a process and its children have used so far. */
export function cpuMs(pid) {
  const fields = proc(pid, "stat").split(") ").at(-1).split(" ");
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => proc(pid, `task/${task}/children`).match(/\d+/g) ?? [],
  );
  return children.reduce((sum, child) => sum + cpuMs(child), (Number(fields[11]) + Number(fields[12])) * TICK_MS);
}

export const peakMemoryMB = (pid) => Number(proc(pid, "status").match(/VmHWM:\s*(\d+)/)[1]) / 1024;

/** Samples a process's CPU time. The result gives the cores that it kept busy between two past moments. */
export function watchCPU(scope, pid) {
  const samples = [];
  const timer = setInterval(() => samples.push({ at: Date.now(), used: cpuMs(pid) }), 200);
  scope.defer(() => clearInterval(timer));
  return ([from, until]) => {
    const within = samples.filter(({ at }) => at >= from && at <= until);
    return (within.at(-1).used - within[0].used) / (within.at(-1).at - within[0].at);
  };
}

/** Returns a function that gives the share of all CPU time since this call that a hypervisor gave to others. */
export function watchStolenTime() {
  const read = () => {
    const ticks = readFileSync("/proc/stat", "utf8").split(/\s+/, 9).slice(1).map(Number);
    return { stolen: ticks[7], all: ticks.reduce((sum, each) => sum + each) };
  };
  const before = read();
  return () => {
    const now = read();
    return (now.stolen - before.stolen) / (now.all - before.all);
  };
}
