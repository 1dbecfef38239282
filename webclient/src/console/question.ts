import { button, html } from "../common/dom";
import type { Source } from "./room";
import { Sheet } from "./sheet";

interface Question {
  title: string;
  text: string;
  /** The button that says yes. */
  action: string;
}

/** The focus starts on Cancel, so that a stray Enter agrees to nothing. */
export function agreeTo({ title, text, action }: Question): Promise<boolean> {
  return new Promise((answer) => {
    const cancel = button("Cancel", () => sheet.close());
    const agree = () => {
      answer(true);
      sheet.close();
    };
    const sheet = new Sheet(
      "question",
      html("p", {}, text),
      html("div", "actions", cancel, button(action, agree, "risky")),
    );
    sheet.onClose = () => answer(false);
    sheet.open(title, cancel);
  });
}

export function wholeScreenQuestion({ title }: Source): Question {
  return {
    title: `Share all of ${title}?`,
    text: "Guests will see every window, message and notification on it, and hear all that this PC plays. Their pads can drive the desktop, and anyone with keyboard or mouse can use the whole PC as you.",
    action: "Share the whole screen",
  };
}

export function rightQuestion(right: "keyboard" | "mouse", who: string, source: Source): Question {
  const deed = right === "keyboard" ? "type" : "click";
  return {
    title: `Give ${who} the ${right}?`,
    text: source.whole_screen
      ? `You share a whole screen, so they can ${deed} in any program as you: open your files, run commands and use your accounts.`
      : `They can ${deed} anything in the shared window while it is in front, including its menus, chat and shop, and any file dialog or browser that is part of it. If you later share a whole screen, they can use the whole PC.`,
    action: `Give the ${right}`,
  };
}
