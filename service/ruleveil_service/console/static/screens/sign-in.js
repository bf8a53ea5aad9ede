import { get } from "../kit/api.js";
import { check, field, input } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { handling } from "../kit/feedback.js";
import { signIn } from "../kit/session.js";

/** @import { Context } from "../types.js" */

/** @param {Context} context */
export function signInScreen({ view, reload }, reason = "") {
  const key = input("", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    autocomplete: "current-password",
  });
  const problem = h("p.error", { role: "alert" }, reason);
  let remember = false;

  const onsubmit = handling(async () => {
    try {
      await get("/v1/me", {}, { key: key.value.trim() });
    } catch (error) {
      fill(
        problem,
        error.code === "unauthorized"
          ? "That key is not known here. Check that you copied all of it."
          : error.message,
      );
      return;
    }
    signIn(key.value.trim(), remember);
    reload();
  });

  fill(
    view,
    h(
      "form.card.sign-in",
      { onsubmit },
      h("h1", "Sign in"),
      h("p.muted", "Share your sales data without the buying patterns that you want to keep to yourself."),
      field("API key", key),
      problem,
      check("Stay signed in on this computer", remember, (on) => (remember = on)),
      h("button.primary", "Sign in"),
      h(
        "small",
        "Ask whoever runs this service for a key. If that is you, it is in ",
        h("code", "ruleveil-data/api-key"),
        ", or you can make one with ",
        h("code", "ruleveil keys create --owner local"),
        ".",
      ),
    ),
  );
  key.focus();
}
