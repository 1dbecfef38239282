// What a host holds: in its own process, in the kernel, and in the X server and the sound server.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { atMost, figure, median } from "../bench/figures.mjs";
import { scrape } from "../rig/metrics.mjs";
import { run } from "../rig/process.mjs";
import { PATIENCE_MS } from "../rig/wait.mjs";

const MB = 2 ** 20;
/** glibc aligns each further arena to this. */
const ARENA_BYTES = 64 * MB;
const SAMPLES = 9;
const CAPTURE_BUFFERS = 8;

/** Each has a name, and how much it may grow. Those with no limit tell where memory has gone. */
const KINDS = {
  heap: ["Live Go heap (MB)", 2],
  resident: ["Resident memory, less files and shared segments (MB)", 10],
  goHeap: ["Of that, Go's heap and stacks (MB)"],
  arenas: ["Of that, malloc's arenas (MB)"],
  mapped: ["Of that, malloc's large blocks, threads' stacks and Go's tables (MB)"],
  threads: ["Threads"],
  goroutines: ["Goroutines", 0],
  descriptors: ["Descriptors", 0],
  pads: ["Pads plugged and not unplugged", 0],
  segments: ["SysV segments", 0],
  displayClients: ["Sockets of the X server", 0],
  audioClients: ["Clients and recordings of the sound server", 0],
};

/** Scrapes make garbage, and so bring on collections. It takes two to empty Go's pools. */
async function collectedHeap(host) {
  const deadline = Date.now() + PATIENCE_MS;
  const first = (await scrape(host))("go_gc_duration_seconds_count");
  for (;;) {
    const metric = await scrape(host);
    if (metric("go_gc_duration_seconds_count") > first + 2) return metric("go_gc_heap_live_bytes") / MB;
    assert.ok(Date.now() < deadline, "the host collects no garbage");
  }
}

function openFiles(pid) {
  return readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return []; // it has just been closed
    }
  });
}

function segmentsMadeBy(pid) {
  const rows = readFileSync("/proc/sysvipc/shm", "utf8").trim().split("\n");
  return rows.filter((row) => Number(row.trim().split(/\s+/)[4]) === pid).length;
}

/** Tells anonymous mappings apart by their addresses. Go puts its heap far below the kernel's choices. */
function ownerOf(address, name) {
  if (name === "[heap]") return "arenas";
  if (address >= 2 ** 32 && address < 2 ** 46) return "goHeap";
  return address % ARENA_BYTES === 0 ? "arenas" : "mapped";
}

export function anonymousMemory(pid) {
  const memory = { resident: 0, goHeap: 0, arenas: 0, mapped: 0 };
  const mapping = /^(\w+)-\w+(?: \S+){4} *(.*)\n[\s\S]*?^Anonymous: +(\d+)/gm;
  for (const [, address, name, kB] of readFileSync(`/proc/${pid}/smaps`, "utf8").matchAll(mapping)) {
    memory[ownerOf(Number.parseInt(address, 16), name)] += kB / 1024;
    memory.resident += kB / 1024;
  }
  return memory;
}

async function sample({ host, screen, audio }) {
  const listed = async (what) => (await run("pactl", ["list", "short", what], audio)).split("\n").length - 1;
  return {
    ...anonymousMemory(host.pid),
    threads: readdirSync(`/proc/${host.pid}/task`).length,
    goroutines: (await scrape(host))("go_goroutines"),
    descriptors: openFiles(host.pid).length,
    segments: segmentsMadeBy(host.pid),
    displayClients: openFiles(screen.server.pid).filter((file) => file.startsWith("socket:")).length,
    audioClients: (await listed("clients")) + (await listed("source-outputs")),
  };
}

/** The least of several samples, since what leaks is in all of them. */
export async function readResources(testbed) {
  const { host } = testbed;
  const heap = await collectedHeap(host);
  const samples = [];
  while (samples.push(await sample(testbed)) < SAMPLES) await sleep(200);
  const least = Object.keys(samples[0]).map((kind) => [kind, Math.min(...samples.map((each) => each[kind]))]);
  const pads = host.events({ event: "plug" }).length - host.events({ event: "unplug" }).length;
  // A scrape may, rarely, count before one of its own goroutines has started.
  const goroutines = median(samples.map((each) => each.goroutines));
  return { heap, pads, ...Object.fromEntries(least), goroutines };
}

/** A figure for how much something has grown, with both readings beside it. */
export const growth = (name, start, end, target) => ({ ...figure(name, end - start, target), rivals: { start, end } });

export function resourceFigures(start, end) {
  // While it runs, capture adds a buffer whenever all are in use, until its pool is full.
  const room = { segments: start.segments > 0 ? CAPTURE_BUFFERS - start.segments : 0 };
  return Object.entries(KINDS).map(([kind, [name, allowed]]) =>
    growth(
      `${name}: growth`,
      start[kind],
      end[kind],
      allowed === undefined ? undefined : atMost(room[kind] ?? allowed),
    ),
  );
}
