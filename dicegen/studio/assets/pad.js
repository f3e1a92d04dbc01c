// A face, drawn large, whose marks can be dragged, scaled and turned. Its units are hundredths of a
// millimetre, y downward; boxes come in millimetres, y upward.

const TURN_STEP_DEGREES = 5;

class Pad {
  constructor(root) {
    this.root = root;
    this.marks = { mark: null, boxes: [] };
  }

  show(face = this.face, colours = this.colours) {
    Object.assign(this, { face, colours });
    if (this.isHeld) return;
    if (!face) return this.root.replaceChildren();
    const svg = faceDrawing(face, colours);
    const { mark, boxes } = this.marks;
    boxes.forEach((box, index) => {
      if (!box || index === mark) return;
      const choose = () => emitEvent("choose_mark", index);
      svg.append(drawing("rect", { ...this.frame(box), class: "other", onclick: choose }));
    });
    const box = mark === null ? face.ink : boxes[mark];
    if (box) this.addHandles(svg, this.frame(box), face.box[2] / 26);
    this.root.replaceChildren(svg);
  }

  frame([left, bottom, right, top]) {
    return { x: 100 * left, y: -100 * top, width: 100 * (right - left), height: 100 * (top - bottom) };
  }

  addHandles(svg, frame, r) {
    const { x, y, width, height } = frame;
    const [cx, cy] = [x + width / 2, y + height / 2];
    const handle = (tag, name, shape) => drawing(tag, { ...shape, class: name }, drawing("title", {}, `Drag to ${name}`));
    // A copy of the marks in the frame follows the pointer.
    const copy = drawing("svg", { ...frame, viewBox: `${x} ${y} ${width} ${height}`, class: "copy" });
    copy.append(...[...svg.querySelectorAll("path")].slice(2).map((path) => path.cloneNode()));
    const handles = drawing(
      "g",
      {},
      copy,
      handle("rect", "move", frame),
      handle("circle", "turn", { cx, cy: y - 2 * r, r }),
      handle("rect", "scale", { x: x + width, y: y + height, width: 2 * r, height: 2 * r }),
    );
    svg.append(handles);
    const at = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    let [grip, change] = [null, null];
    handles.addEventListener("pointerdown", (event) => {
      [grip, change] = [{ kind: event.target.classList[0], from: at(event) }, null];
      this.isHeld = true;
      handles.setPointerCapture(event.pointerId);
    });
    handles.addEventListener("pointermove", (event) => {
      if (!grip) return;
      const [from, to] = [grip.from, at(event)];
      const reach = (point) => Math.hypot(point.x - cx, point.y - cy);
      const heading = (point) => (Math.atan2(cy - point.y, point.x - cx) * 180) / Math.PI;
      change = { right: 0, up: 0, scale: 1, turn: 0 };
      if (grip.kind === "move") Object.assign(change, { right: (to.x - from.x) / 100, up: (from.y - to.y) / 100 });
      if (grip.kind === "scale") change.scale = reach(to) / reach(from);
      if (grip.kind === "turn") change.turn = TURN_STEP_DEGREES * Math.round((heading(to) - heading(from)) / TURN_STEP_DEGREES);
      const moved = `translate(${cx + 100 * change.right} ${cy - 100 * change.up})`;
      handles.setAttribute("transform", `${moved} rotate(${-change.turn}) scale(${change.scale}) translate(${-cx} ${-cy})`);
    });
    handles.addEventListener("lostpointercapture", () => {
      [grip, this.isHeld] = [null, false];
      if (change && (change.right || change.up || change.turn || change.scale !== 1)) emitEvent("drag_mark", change);
      this.show();
    });
  }
}
