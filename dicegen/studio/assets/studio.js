// What the server asks the browser to draw, and the few things that need no server.

const part = (name) => document.querySelector(`[data-view=${name}]`);

async function appeared(find) {
  while (!find()) await new Promise((resolve) => setTimeout(resolve, 10));
  return find();
}

let dice = [];
let chosen = null;
let rolling = null;
const drawn = {};

const views = appeared(() => part("stage")).then(() => ({
  stage: new Stage(part("stage")),
  pad: new Pad(part("pad")),
  chart: new OddsChart(part("odds"), {
    toggle: (result) => emitEvent("toggle_result", result),
    weigh: (result, weight) => emitEvent("weigh_result", { result, weight }),
  }),
  sheet: new FaceSheet(part("faces"), (die, face) => emitEvent("choose_face", { die, face })),
}));

// Whether this part of the scene differs from what is drawn.
function isNew(key, value) {
  const before = drawn[key];
  drawn[key] = JSON.stringify(value);
  return drawn[key] !== before;
}

function forgetRoll() {
  clearTimeout(rolling);
  part("result").replaceChildren();
}

window.studio = {
  ...files,

  async show(scene, face) {
    const { stage, sheet, chart } = await views;
    forgetRoll();
    dice = scene.dice;
    stage.show(scene.objects);
    if (isNew("dice", scene.dice)) sheet.show(scene.dice);
    if (isNew("charts", scene.charts)) chart.show(scene.charts);
    if (isNew("contests", scene.contests)) showContests(part("contests"), scene.contests);
    document.title = `${scene.name} · dicegen studio`;
    studio.mark(face);
  },

  async mark(face) {
    const { stage, sheet, pad } = await views;
    const die = face && dice[face[0]];
    pad.show(die?.faces[face[1]] ?? null, die?.colours);
    chosen = sheet.mark(...(face ?? [])) ?? null;
    if (!face) return;
    forgetRoll();
    stage.turnTo(...face);
  },

  async handles(marks) {
    const { pad } = await views;
    pad.marks = marks;
    pad.show();
  },

  // The server calls this once it has sent the face's fields, so that it is their text that is selected.
  async enterFace() {
    const panel = await appeared(() => document.querySelector("section.face:not(.hidden)"));
    await Vue.nextTick();
    const typed = matchMedia("(pointer: fine)").matches && panel.querySelector(".wide:not(.hidden) input[type=text]");
    (typed || panel.querySelector(".field:not(.hidden) [aria-pressed=true]"))?.focus({ preventScroll: true });
    if (typed) typed.select();
    panel.scrollIntoView({ block: "nearest" });
  },

  leaveFace() {
    chosen?.focus();
    emitEvent("choose_face", { die: null, face: null });
  },

  async progress(words) {
    await views;
    part("progress").textContent = words && `${words[0].toUpperCase()}${words.slice(1)}…`;
  },

  async roll({ faces, result, detail }) {
    const { stage } = await views;
    const wait = Math.max(0, ...faces.map((face, die) => stage.turnTo(die, face, true)));
    const words = [result && element("b", {}, result), detail && element("span", {}, detail)];
    forgetRoll();
    rolling = setTimeout(() => part("result").replaceChildren(...words), 0.8 * wait);
  },

  async reveal(id) {
    const error = await appeared(() => document.getElementById(id));
    await Vue.nextTick();
    error.closest("details")?.setAttribute("open", "");
    error.scrollIntoView({ block: "nearest" });
  },

  async copy(id) {
    await Quasar.copyToClipboard(document.getElementById(id).textContent);
    Quasar.Notify.create({ message: "Copied", timeout: 1200 });
  },
};

// The browser's own undo knows only the text in one field.
document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
  if (event.target.closest(".q-dialog")) return;
  event.preventDefault();
  emitEvent("step", key === "z" && !event.shiftKey ? -1 : 1);
});
