// Draw a lab as SVG, and let the reader move its handles. The site bundles this module
// and Jupyter loads it as it is, so it imports nothing. Python computes every scene.

/**
 * The JSON forms of the classes in regtools/labs/definition.py and scene.py.
 * @typedef {[number, number]} Point
 * @typedef {{label: string, limits: Point, ticks: [number, string][]}} Axis
 * @typedef {{title: string, alt: string, x: Axis, y: Axis, has_handles: boolean}} Panel
 * @typedef {{label: string, values: number[]}} Control
 * @typedef {{label: string, color: string, shape: string, min_count: number | null,
 *   is_x_fixed: boolean, follows_first: boolean}} HandleKind
 * @typedef {{points: Point[], kinds: number[], values: number[], seed: number}} State
 * @typedef {{shape: string, points: number[], color: string, size: number,
 *   opacity: number}} Mark `points` alternates x and y, times COORDINATE_SCALE.
 * @typedef {{shape: string, color: string, label: string, value: string}} Readout
 * @typedef {{marks: Mark[], readouts: Readout[]}} PanelScene
 * @typedef {{panels: PanelScene[], message: string}} Scene
 * @typedef {{state: State, scene: Scene}} Frame
 * @typedef {Frame & {name: string, panels: Panel[], controls: Control[],
 *   handle_kinds: HandleKind[], instructions: string, has_noise: boolean}} Lab
 * @typedef {{name: string, state: State, resample: boolean}} FrameRequest
 * @typedef {(request: FrameRequest) => Promise<Frame>} ComputeFrame
 */

const WIDTH = 360;
const HEIGHT = 320;
const PLOT = { left: 48, top: 8, width: 300, height: 270 };
const COORDINATE_SCALE = 1000;
const MAX_HANDLE_COUNT = 60;
const STALE_DELAY_MS = 400; // a scene fades once it lags its state by this long
const KEY_STEP = 0.01; // as a fraction of an axis
const SHIFT_KEY_STEP = 0.05;
/** @type {Record<string, Point>} */
const KEY_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

/**
 * @template {keyof HTMLElementTagNameMap} TagName
 * @param {TagName} tagName
 * @param {string} className The part after "rt-lab-".
 * @param {(Node | string)[]} children
 */
function createPart(tagName, className, ...children) {
  const element = document.createElement(tagName);
  element.className = `rt-lab-${className}`;
  element.append(...children);
  return element;
}

/**
 * @param {string} tagName
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function createSvg(tagName, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tagName);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

// A drag updates elements in place, and writes only the values that differ. Any other
// write makes the browser compute styles and layout again for no visible change.

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const text = String(value);
    if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
}

function setText(/** @type {Node} */ node, /** @type {string} */ text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Append or remove children until `parent` has `count`.
 * @param {Element} parent
 * @param {number} count
 * @param {() => Element} createChild
 */
function setChildCount(parent, count, createChild) {
  while (parent.childElementCount > count) parent.lastElementChild?.remove();
  while (parent.childElementCount < count) parent.append(createChild());
}

function createReadout() {
  const swatch = createPart("span", "swatch");
  return createPart("span", "readout", swatch, "", createPart("b", "value"));
}

/** Return how far along `axis` a value lies, from 0 to 1. */
function getFraction(/** @type {Axis} */ axis, /** @type {number} */ value) {
  const [low, high] = axis.limits;
  return (value - low) / (high - low);
}

/** Return the value at a fraction of `axis`, clamped to its limits. */
function getValue(/** @type {Axis} */ axis, /** @type {number} */ fraction) {
  const [low, high] = axis.limits;
  return low + Math.min(Math.max(fraction, 0), 1) * (high - low);
}

/** One panel: its axes, marks and legend, and a layer for handles. */
class PanelView {
  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    const { left, top, width, height } = PLOT;
    // A nested <svg> clips its content.
    this.marks = createSvg("svg", { x: left, y: top, width, height });
    this.marks.classList.add("rt-lab-marks");
    const attributes = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" };
    const svg = createSvg("svg", attributes, ...this.drawAxes(), this.marks);
    svg.ariaLabel = panel.alt;
    // Handles are HTML buttons, which take focus and touches in every browser.
    this.handleLayer = createPart("div", "handles");
    Object.assign(this.handleLayer.style, {
      left: `${(100 * left) / WIDTH}%`,
      top: `${(100 * top) / HEIGHT}%`,
      width: `${(100 * width) / WIDTH}%`,
      height: `${(100 * height) / HEIGHT}%`,
    });
    this.legend = createPart("div", "legend");
    this.element = createPart(
      "div",
      "panel",
      createPart("div", "title", panel.title),
      createPart("div", "plot", svg, this.handleLayer),
      this.legend,
    );
  }

  drawAxes() {
    const { left, top, width, height } = PLOT;
    const { x: xAxis, y: yAxis } = this.panel;
    const parts = [
      createSvg("rect", { class: "rt-lab-frame", x: left, y: top, width, height }),
    ];
    const grid = [];
    for (const [value, label] of xAxis.ticks) {
      const x = left + width * getFraction(xAxis, value);
      grid.push(`M${x} ${top}v${height}`);
      parts.push(createSvg("text", { x, y: top + height + 15 }, label));
    }
    for (const [value, label] of yAxis.ticks) {
      const y = top + height * (1 - getFraction(yAxis, value));
      grid.push(`M${left} ${y}h${width}`);
      const attributes = { class: "rt-lab-y-tick", x: left - 6, y: y + 4 };
      parts.push(createSvg("text", attributes, label));
    }
    const xLabel = { class: "rt-lab-axis", x: left + width / 2, y: HEIGHT - 8 };
    const transform = `translate(15 ${top + height / 2}) rotate(-90)`;
    return [
      ...parts,
      createSvg("path", { class: "rt-lab-grid", d: grid.join("") }),
      createSvg("text", xLabel, xAxis.label),
      createSvg("text", { class: "rt-lab-axis", transform }, yAxis.label),
    ];
  }

  /** @param {Mark} mark */
  getMarkAttributes({ shape, points, color, size, opacity }) {
    const pixels = [];
    for (let index = 0; index < points.length; index += 2) {
      const x = points[index] / COORDINATE_SCALE;
      const y = points[index + 1] / COORDINATE_SCALE;
      const column = PLOT.width * getFraction(this.panel.x, x);
      const row = PLOT.height * (1 - getFraction(this.panel.y, y));
      pixels.push(`${column.toFixed(1)} ${row.toFixed(1)}`);
    }
    const circle = `m${-size} 0a${size} ${size} 0 1 0 0 -0.01z`;
    const isScatter = shape === "dots" || shape === "rings";
    return {
      class: `rt-lab-mark rt-lab-${shape}`,
      d: isScatter
        ? pixels.map((pixel) => `M${pixel}${circle}`).join("")
        : `M${pixels.join("L")}`,
      style: `--color: ${color}; --size: ${size}px; --opacity: ${opacity}`,
    };
  }

  /** @param {PanelScene} scene */
  show({ marks, readouts }) {
    setChildCount(this.marks, marks.length, () => createSvg("path", {}));
    for (const [index, mark] of marks.entries()) {
      setAttributes(this.marks.children[index], this.getMarkAttributes(mark));
    }
    setChildCount(this.legend, readouts.length, createReadout);
    for (const [index, { shape, color, label, value }] of readouts.entries()) {
      const entry = this.legend.children[index];
      const [swatch, valueElement] = entry.children;
      setAttributes(swatch, { "data-shape": shape, style: `--color: ${color}` });
      setText(entry.childNodes[1], `${label} `);
      setText(valueElement, value);
    }
  }

  /**
   * Return the point under a pointer, as fractions of the axes.
   * @param {MouseEvent} event
   * @returns {Point}
   */
  getPointerFractions({ clientX, clientY }) {
    const box = this.handleLayer.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
  }
}

/** A lab. It holds the state, and asks `computeFrame` for the scene of each change. */
export class LabView {
  /**
   * @param {Lab} lab
   * @param {ComputeFrame | null} computeFrame With null, the lab is a still.
   */
  constructor(lab, computeFrame) {
    this.lab = lab;
    this.computeFrame = computeFrame;
    this.state = structuredClone(lab.state);
    this.selectedIndex = 0;
    this.dragOffset = [0, 0]; // from the pointer to the center, so no handle jumps
    this.isComputing = false;
    this.hasChanged = false;
    this.needsResample = false;
    this.panelViews = lab.panels.map((panel) => new PanelView(panel));
    this.handleViews = this.panelViews.filter((view) => view.panel.has_handles);
    this.isEditable = lab.handle_kinds.some((kind) => kind.min_count !== null);
    this.sliders = lab.controls.map((_, index) => this.createSlider(index));
    this.addButton = this.createButton("Add point", () => this.addHandleByButton());
    this.removeButton = this.createButton("Remove point", () => this.removeHandle());
    this.message = createPart("div", "message");
    this.message.ariaLive = "polite";
    const panels = this.panelViews.map((view) => view.element);
    this.keyHelp = "The arrow keys move the point.";
    if (this.isEditable) this.keyHelp += " Enter adds one, and Delete removes it.";
    this.element = createPart(
      "div",
      "view",
      createPart(
        "div",
        "instructions",
        createPart("span", "pointer-help", lab.instructions),
        createPart("span", "key-help", this.keyHelp),
      ),
      createPart("div", "panels", ...panels),
      this.message,
      this.createControls(),
    );
    this.element.dataset.lmSuppressShortcuts = "true"; // JupyterLab's own keys
    this.element.classList.toggle("rt-lab-still", !computeFrame);
    this.element.classList.toggle("rt-lab-editable", this.isEditable);
    for (const view of this.handleViews) this.enableHandleLayer(view);
    this.createHandles();
    this.showScene(lab.scene);
  }

  createControls() {
    const buttons = this.isEditable ? [this.addButton, this.removeButton] : [];
    if (this.lab.has_noise) {
      buttons.push(this.createButton("New noise", () => this.resample()));
    }
    buttons.push(this.createButton("Reset", () => this.reset()));
    const labels = this.sliders.map((slider) => slider.label);
    return createPart(
      "div",
      "controls",
      createPart("div", "sliders", ...labels),
      createPart("div", "buttons", ...buttons),
    );
  }

  createButton(/** @type {string} */ text, /** @type {() => void} */ onclick) {
    const button = createPart("button", "button", text);
    return Object.assign(button, { type: "button", onclick });
  }

  createSlider(/** @type {number} */ index) {
    const control = this.lab.controls[index];
    const input = createPart("input", "slider");
    Object.assign(input, { type: "range", max: control.values.length - 1 });
    input.oninput = () => {
      this.state.values[index] = control.values[input.valueAsNumber];
      this.update();
    };
    const readout = createPart("b", "value");
    readout.ariaHidden = "true";
    const name = createPart("span", "name", control.label);
    const label = createPart("label", "control", name, input, readout);
    return { label, input, readout };
  }

  /** @param {PanelView} view */
  enableHandleLayer(view) {
    const layer = view.handleLayer;
    layer.inert = !this.computeFrame;
    layer.role = "application"; // so that a screen reader passes the arrow keys on
    layer.ariaLabel = `${view.panel.title}. ${this.keyHelp}`;
    layer.onclick = (event) => {
      if (event.target === layer) this.addHandle(view.getPointerFractions(event));
    };
  }

  /** Replace the handles, after their number has changed. */
  createHandles() {
    for (const view of this.handleViews) {
      const handles = this.state.kinds.map((_, index) =>
        this.createHandle(view, index),
      );
      view.handleLayer.replaceChildren(...handles);
    }
    this.showState();
  }

  createHandle(/** @type {PanelView} */ view, /** @type {number} */ index) {
    const handle = createPart("button", "handle");
    handle.type = "button";
    handle.dataset.shape = this.getKind(index).shape;
    handle.style.setProperty("--color", this.getKind(index).color);
    handle.onfocus = () => {
      this.selectedIndex = index;
      this.showState();
    };
    handle.onpointerdown = (event) => this.startDrag(view, event);
    handle.onmousedown = (event) => event.preventDefault(); // startDrag sets the focus
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const [x, y] = view.getPointerFractions(event);
      this.moveHandle(index, [x + this.dragOffset[0], y + this.dragOffset[1]]);
    };
    handle.onkeydown = (event) => this.handleKey(event, index);
    return handle;
  }

  /** Drag the nearest handle, which another's target may cover. */
  startDrag(/** @type {PanelView} */ view, /** @type {PointerEvent} */ event) {
    const [pointerX, pointerY] = view.getPointerFractions(event);
    const offsets = this.state.kinds.map((_, index) => {
      const [x, y] = this.getFractions(index);
      return [x - pointerX, y - pointerY];
    });
    const distances = offsets.map((offset) => Math.hypot(...offset));
    const index = distances.lastIndexOf(Math.min(...distances));
    this.dragOffset = offsets[index];
    const handle = view.handleLayer.querySelectorAll("button")[index];
    handle.setPointerCapture(event.pointerId);
    handle.focus({ preventScroll: true, focusVisible: false });
  }

  handleKey(/** @type {KeyboardEvent} */ event, /** @type {number} */ index) {
    const direction = KEY_DIRECTIONS[event.key];
    if (direction) {
      const step = event.shiftKey ? SHIFT_KEY_STEP : KEY_STEP;
      const [x, y] = this.getFractions(index);
      this.moveHandle(index, [x + step * direction[0], y + step * direction[1]]);
    } else if (event.key === "Enter") {
      this.addHandleByButton();
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.removeHandle();
      this.focusSelectedHandle();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation(); // the page or JupyterLab may bind the arrow keys too
  }

  getKind(/** @type {number} */ index) {
    return this.lab.handle_kinds[this.state.kinds[index]];
  }

  /** @returns {Point} */
  getFractions(/** @type {number} */ index) {
    const { panel } = this.handleViews[0];
    const [x, y] = this.state.points[index];
    return [getFraction(panel.x, x), getFraction(panel.y, y)];
  }

  setFractions(/** @type {number} */ index, /** @type {Point} */ [x, y]) {
    const { panel } = this.handleViews[0];
    this.state.points[index] = [getValue(panel.x, x), getValue(panel.y, y)];
  }

  moveHandle(/** @type {number} */ index, /** @type {Point} */ [x, y]) {
    const [oldX, oldY] = this.getFractions(index);
    this.setFractions(index, [this.getKind(index).is_x_fixed ? oldX : x, y]);
    const [newX, newY] = this.getFractions(index);
    for (const other of this.state.kinds.keys()) {
      if (index !== 0 || !this.getKind(other).follows_first) continue;
      const [otherX, otherY] = this.getFractions(other);
      this.setFractions(other, [otherX + newX - oldX, otherY + newY - oldY]);
    }
    this.update();
  }

  canAddHandle() {
    return this.isEditable && this.state.kinds.length < MAX_HANDLE_COUNT;
  }

  canRemoveHandle() {
    const { kinds } = this.state;
    const count = kinds.filter((kind) => kind === kinds[this.selectedIndex]).length;
    return count > (this.getKind(this.selectedIndex).min_count ?? Infinity);
  }

  /** Add a handle of the selected handle's kind, and select it. */
  addHandle(/** @type {Point} */ fractions) {
    if (!this.canAddHandle()) return;
    const { kinds } = this.state;
    kinds.push(kinds[this.selectedIndex]);
    this.selectedIndex = kinds.length - 1;
    this.setFractions(this.selectedIndex, fractions);
    this.createHandles();
    this.update();
  }

  /** Add a handle beside the selected one, toward the middle, and focus it. */
  addHandleByButton() {
    const [x, y] = this.getFractions(this.selectedIndex);
    this.addHandle([x < 0.5 ? x + SHIFT_KEY_STEP : x - SHIFT_KEY_STEP, y]);
    this.focusSelectedHandle();
  }

  removeHandle() {
    if (!this.canRemoveHandle()) return;
    this.state.points.splice(this.selectedIndex, 1);
    this.state.kinds.splice(this.selectedIndex, 1);
    this.selectedIndex = Math.max(this.selectedIndex - 1, 0);
    this.createHandles();
    this.update();
  }

  focusSelectedHandle() {
    const handles = this.handleViews[0].handleLayer.querySelectorAll("button");
    handles[this.selectedIndex].focus({ preventScroll: true });
  }

  resample() {
    this.needsResample = true;
    this.update();
  }

  reset() {
    this.state = structuredClone(this.lab.state);
    this.selectedIndex = 0;
    this.needsResample = false;
    this.createHandles();
    this.update();
  }

  /** Show the state at once, and its scene when that arrives. */
  update() {
    this.showState();
    this.hasChanged = true;
    if (!this.isComputing) this.computeScenes();
  }

  /** Send only the newest state, one at a time, so that a fast drag queues nothing. */
  async computeScenes() {
    if (!this.computeFrame) return;
    const { classList } = this.element;
    this.isComputing = true;
    this.element.ariaBusy = "true";
    try {
      while (this.hasChanged) {
        const timer = setTimeout(() => classList.add("rt-lab-stale"), STALE_DELAY_MS);
        const resample = this.needsResample;
        const state = structuredClone(this.state);
        this.hasChanged = false;
        this.needsResample = false;
        const frame = await this.computeFrame({ name: this.lab.name, state, resample });
        clearTimeout(timer);
        classList.remove("rt-lab-stale");
        if (resample) this.acceptNoise(state, frame.state);
        this.showScene(frame.scene);
      }
    } catch (error) {
      classList.add("rt-lab-stale");
      this.message.textContent = `The fit was not updated. ${error}`;
    }
    this.isComputing = false;
    this.element.ariaBusy = "false";
  }

  /** Take the new noise, unless the reader has moved a handle since the request. */
  acceptNoise(/** @type {State} */ requested, /** @type {State} */ resampled) {
    if (String(requested.points) !== String(this.state.points)) return;
    this.state.points = resampled.points;
    this.state.seed = resampled.seed;
    this.showState();
  }

  showState() {
    for (const view of this.handleViews) {
      const handles = view.handleLayer.querySelectorAll("button");
      for (const [index, handle] of handles.entries()) {
        const [x, y] = this.getFractions(index);
        const coordinates = this.state.points[index].map((value) => value.toFixed(2));
        handle.style.left = `${100 * x}%`;
        handle.style.top = `${100 * (1 - y)}%`;
        handle.ariaLabel = `${this.getKind(index).label} at ${coordinates.join(", ")}`;
        handle.classList.toggle("rt-lab-selected", index === this.selectedIndex);
      }
    }
    for (const [index, { input, readout }] of this.sliders.entries()) {
      const value = this.state.values[index];
      if (readout.textContent === String(value)) continue;
      input.valueAsNumber = this.lab.controls[index].values.indexOf(value);
      input.ariaValueText = String(value);
      readout.textContent = String(value);
    }
    this.addButton.disabled = !this.canAddHandle();
    this.removeButton.disabled = !this.canRemoveHandle();
  }

  showScene(/** @type {Scene} */ { panels, message }) {
    for (const [index, view] of this.panelViews.entries()) view.show(panels[index]);
    setText(this.message, message);
  }
}

/**
 * The entry point for anywidget. lab_widget.py answers each request.
 * @param {{model: any, el: HTMLElement}} context
 */
function render({ model, el }) {
  /** @type {ComputeFrame} */
  function computeFrame(request) {
    const id = Math.random(); // several views can share one model
    return new Promise((resolve, reject) => {
      model.on("msg:custom", function receive(/** @type {any} */ reply) {
        if (reply.id !== id) return;
        model.off("msg:custom", receive);
        if (reply.error) reject(new Error(reply.error));
        else resolve(reply.frame);
      });
      model.send({ id, request });
    });
  }
  el.append(new LabView(model.get("lab"), computeFrame).element);
}

export default { render };
