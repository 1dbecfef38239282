import { html } from "../common/dom";
import { toast } from "../common/toast";
import { durationText, parseDuration } from "./duration";
import { buttonPicker, field, group, textBox, toggle } from "./fields";
import type { Host } from "./host";
import type { Rules } from "./room";
import { Sheet } from "./sheet";

type RuleOf<Value> = { [Key in keyof Rules]: Rules[Key] extends Value ? Key : never }[keyof Rules];

const time = {
  write: durationText,
  read: parseDuration,
  cure: "is not a length of time. Give a unit, as in 90 s or 5 min.",
};
const count = {
  write: String,
  read: (text: string) => (/^\s*\d+\s*$/.test(text) ? Number(text) : undefined),
  cure: "is not a whole number.",
};

/** Returns the function that opens it. Each rule takes effect as it is changed. */
export function rulesSheet(host: Host): () => void {
  const set = (key: keyof Rules, value: unknown) => host.change("PATCH", "/rules", { [key]: value });

  function switchRule(key: RuleOf<boolean>, label: string, hint: string) {
    const input = toggle((on) => set(key, on));
    host.watch(({ rules }) => {
      input.checked = rules[key];
    });
    return field(label, hint, input);
  }

  function numberRule(key: RuleOf<number>, label: string, hint: string, { write, read, cure } = time) {
    const input = textBox("");
    input.classList.add("short");
    input.addEventListener("change", () => {
      const value = read(input.value);
      if (value === undefined) toast("refused", `“${input.value}” ${cure}`);
      else set(key, value);
    });
    host.watch(({ rules }) => {
      if (document.activeElement !== input) input.value = write(rules[key]);
    });
    return field(label, hint, input);
  }

  function buttonsRule(key: RuleOf<string[]>, title: string, hint: string) {
    const picker = buttonPicker((ticked) => set(key, ticked));
    host.watch(({ rules }) => picker.update(rules[key]));
    return group(title, html("small", {}, hint), picker.element);
  }

  const sheet = new Sheet(
    "side",
    group(
      "Getting in",
      switchRule("ask", "Ask me first", "Guests on the play link knock, and see nothing until admitted."),
      switchRule(
        "invite_only",
        "Queue by invite only",
        "Only watchers who came by a single-use invite may raise a hand.",
      ),
      numberRule("per_address", "Watchers per address", "The most who can wait from one network.", count),
    ),
    group(
      "Turns",
      numberRule("turn_seconds", "Turn length", "Seats rotate among those who wait. Such as 5 min, or off."),
      numberRule("idle_seconds", "Idle time", "A player who rests this long gives way."),
      numberRule("ready_seconds", "Time to get ready", "The next in line is skipped after this."),
      numberRule("cooldown_seconds", "Cooldown", "Before one who left the queue may join it again."),
    ),
    buttonsRule("withhold", "Withheld from everyone", "These never reach the game. Guide opens Steam's overlay."),
    buttonsRule("queue_withhold", "Also withheld from the queue", "For watchers who are given a seat."),
    group(
      "Focus",
      switchRule(
        "background_pads",
        "Pads work in the background",
        "A pad can then drive your desktop or Steam while the game is not in front.",
      ),
    ),
  );
  return () => sheet.open("Rules");
}
