// Files that the browser keeps or sends: the design, its uploads, and a folder to open.

const DESIGN_KEY = "dicegen-design";
const MOST_FILES_IN_A_FOLDER = 2000;

const warn = (message) => Quasar.Notify.create({ message });
const addressOf = (key) => `/uploads/${key.split("/").map(encodeURIComponent).join("/")}`;

// Gives the key under which the server holds it.
async function send(name, body) {
  const reply = await fetch(`/uploads/${encodeURIComponent(name)}`, { method: "PUT", body });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

const files = {
  // This tab's design is for a restart of the server, and the latest of any tab for a new visit.
  async keep(design) {
    try {
      const copies = await caches.open(DESIGN_KEY);
      for (const address of design.files.map(addressOf)) {
        if (!(await copies.match(address))) await copies.add(address);
      }
    } catch {
      warn("This browser cannot keep the uploads. Use Save design before you stop the studio.");
    }
    try {
      for (const store of [sessionStorage, localStorage]) store.setItem(DESIGN_KEY, JSON.stringify(design));
    } catch {
      warn("This browser cannot keep the design. Use Save design before you stop the studio.");
    }
  },

  keptNames() {
    return [sessionStorage, localStorage].map((store) => JSON.parse(store.getItem(DESIGN_KEY))?.name ?? "");
  },

  async recall(store) {
    const design = JSON.parse(window[store].getItem(DESIGN_KEY));
    for (const key of design.files) {
      const copy = await caches.match(addressOf(key));
      if (copy) await send(key.split("/")[1], await copy.blob());
    }
    return send("kept.json", design.text);
  },

  openFolder(endings) {
    const onchange = async ({ target }) => {
      const wanted = [...target.files].filter(({ name }) => !name.startsWith(".") && endings.some((end) => name.toLowerCase().endsWith(end)));
      const keys = {};
      try {
        if (wanted.length > MOST_FILES_IN_A_FOLDER) throw new Error("That folder holds too many files. Choose the design's own.");
        for (const file of wanted) keys[file.webkitRelativePath] = await send(file.name, file);
        emitEvent("open_folder", keys);
      } catch (error) {
        warn(error.message);
      }
    };
    element("input", { type: "file", webkitdirectory: "", onchange }).click();
  },
};
