// The tables of docs/performance.md. Each shows the figures of one `make bench` command, whose arguments are `args`.
// `takes` is an option of `make figures` that it passes on. A `title` replaces the suite's. A grid has a row for each
// group of figures. `plots` are files of out/bench that go to docs/images.
const network = (title, args) => ({ title, args: `network ${args}` });

export const TABLES = {
  delay720: { args: "delay720", takes: "peer", plots: ["delay720.svg"] },
  busy: { args: "busy" },
  delay1080: { args: "delay1080" },
  first: { args: "first" },
  sound: { args: "sound" },
  load: { args: "load" },
  capture: { args: "capture" },
  picture: { args: "picture --only h264-4,auto-2", takes: "footage", isGrid: true },
  codecs: { args: "codecs --seconds 6", isGrid: true },
  loss: {
    ...network("Loss", "--only loss3,loss10,nofec-loss3,firefox-loss3 --streamers passpad,fixed"),
    isGrid: true,
  },
  dropouts: { ...network("Dropouts", "--dropouts 100/1500,220/2500,500/1500 --streamers passpad"), isGrid: true },
  traces: { ...network("Traces", "--only traces --streamers passpad"), takes: "trace", isGrid: true },
  drop: { ...network("A link that narrows for 12 s", "--only drop"), plots: ["network-drop.svg"] },
  steps: network("A link that falls from 12 Mbit/s to 1.3", "--only steps --streamers passpad --runs 3"),
  links: network("Other links", "--only text,wifi,steady,join,thin,cubic,broadcast --streamers passpad"),
  return: { args: "return --runs 1 --seconds 5" },
  audience: { args: "audience --runs 2 --seconds 6" },
  crowd: { args: "crowd --runs 1" },
  hub: { args: "hub" },
  input: { args: "input --runs 1" },
  padonly: { args: "padonly --runs 1" },
  window: { args: "window --seconds 5" },
  wayland: { args: "wayland --runs 1 --seconds 5" },
  windows: { args: "windows --runs 3" },
};

/** The arguments of `make bench` for a table, given the options of `make figures`. */
export function argumentsOf(name, options = {}) {
  const { args, takes } = TABLES[name];
  return [...args.split(" "), ...(options[takes] === undefined ? [] : [`--${takes}`, options[takes]])];
}
