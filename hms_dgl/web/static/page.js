// The page's two views, and its language.

import "./bank.js";
import { byId } from "./dom.js";
import "./solve.js";
import { switchLanguage, translate } from "./words.js";

function showView() {
  const view = location.hash === "#bank" ? "#bank" : "#solve";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === view && "page");
    document.querySelector(`${link.hash}-view`).hidden = link.hash !== view;
  }
}

translate();
showView();
byId("text").focus();
addEventListener("hashchange", showView);
byId("language").addEventListener("click", switchLanguage);
