// One question on the practice page: its text, the place for an answer, and then its verdict.

import { mark } from "./answers.js";
import { all, element, fetchJson, fromHtml, notice, say, withCode } from "./dom.js";

function choices(question, group) {
  const labels = question.options.map(([letter, html]) => {
    const radio = Object.assign(element("input", ""), { type: "radio", name: group, value: letter });
    return element("label", "option", radio, element("b", "", `(${letter})`), Object.assign(element("span", ""), { innerHTML: html }));
  });
  return element("fieldset", "", element("legend", "", say("your_answer")), ...labels);
}

function textField() {
  const input = Object.assign(element("input", ""), { type: "text", autocomplete: "off", maxLength: 100 });
  return element("label", "typed", element("b", "", say("your_answer")), input);
}

export async function questionBox(kind, variant, heading = kind.title) {
  const variants = await fetchJson(kind.address);
  const question = variants[variant % variants.length];
  const result = Object.assign(element("div", "result"), { role: "status" });
  const title = Object.assign(element("h2", "", heading), { tabIndex: -1 });
  const field = question.options.length ? choices(question, kind.name) : textField();
  const box = element("div", "task question", title, fromHtml("stem", question.stem), field, result);
  Object.assign(box.dataset, { kind: kind.name, variant });
  const inputs = all("input", field);
  const typed = () => inputs.find((input) => input.type === "text" || input.checked)?.value.trim() ?? "";

  return {
    box,
    typed,
    type(text) {
      for (const input of inputs) {
        if (input.type === "text") input.value = text;
        else input.checked = input.value === text;
      }
    },
    // Says what form is wanted, if the answer lacks it.
    isReadable() {
      const { isReadable } = mark(typed(), question);
      let advice = question.places ? "type_share" : "type_count";
      if (question.options.length) advice = "choose_one";
      result.replaceChildren(...(isReadable ? [] : [notice(say(advice))]));
      return isReadable;
    },
    // Shows the verdict, the mistake and the working, and gives whether the answer was right.
    reveal() {
      const { isRight, mistake } = mark(typed(), question);
      let verdict = typed() ? "not_right" : "no_answer";
      if (isRight) verdict = "right";
      for (const input of inputs) input.disabled = true;
      result.replaceChildren(
        element("p", `verdict ${isRight ? "right" : "wrong"}`, ...withCode(say(verdict, { right: question.shown }))),
        ...(mistake ? [fromHtml("mistake", mistake.html)] : []),
        element("h3", "", say("working")),
        fromHtml("working", question.working),
      );
      return isRight;
    },
  };
}
