// One listener serves every panel on the page, including those a notebook adds later.
(() => {
  if (window.corefadaptPanels) return;
  window.corefadaptPanels = true;

  function unpack(text) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  document.addEventListener("input", async ({ target }) => {
    const panel = target.closest?.(".play");
    if (!panel) return;
    if (target.type === "range") {
      const name = JSON.parse(target.dataset.names)[target.value];
      target.nextElementSibling.textContent = target.ariaValueText = name;
    }
    const [index, recipes, blocks] = await (panel.views ??= unpack(panel.dataset.views));
    let choice = [...new FormData(target.form).values()];
    if ("partition" in panel.dataset) {
      const order = [...new Set(choice)];
      choice = choice.map((value) => order.indexOf(value));
    }
    panel.querySelectorAll(".play-piece").forEach((box, place) => {
      box.innerHTML = recipes[index[choice.join()][place]].map((n) => blocks[n]).join("<div");
    });
  });
})();
